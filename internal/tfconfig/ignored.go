package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/fieldpath"
)

// An IgnoredEntry is one element of an ignore_changes list, or the keyword all.
type IgnoredEntry struct {
	At hcl.Range
	// Path is nil for all, and for an entry that is no path.
	Path fieldpath.Words
	All  bool
}

// IgnoreChanges returns the entries of a resource's ignore_changes, in all of its blocks.
func (d Declaration) IgnoreChanges() []IgnoredEntry {
	var entries []IgnoredEntry
	for _, block := range d {
		for _, lifecycle := range Nested(block.Body, "lifecycle", 0) {
			attribute := Attribute(lifecycle.Body, "ignore_changes")
			if attribute == nil {
				continue
			}
			elements, diags := hcl.ExprList(attribute.Expr)
			if diags.HasErrors() {
				entries = append(entries, IgnoredEntry{At: attribute.Expr.Range(), All: hcl.ExprAsKeyword(attribute.Expr) == "all"})
			}
			for _, element := range elements {
				entries = append(entries, IgnoredEntry{At: element.Range(), Path: parsePath(element)})
			}
		}
	}
	return entries
}

// mapAttributes are the attributes whose keys are the user's.
var mapAttributes = []string{"labels", "annotations", "limits", "requests", "environment_variables", "volume_attributes"}

// parsePath also reads a path in quotes, as Terraform 0.11 had them.
func parsePath(expr hcl.Expression) fieldpath.Words {
	traversal, diags := hcl.RelTraversalForExpr(expr)
	if diags.HasErrors() {
		traversal, diags = hclsyntax.ParseTraversalAbs([]byte(literal(expr)), "", hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil
	}
	var path fieldpath.Words
	for _, traverser := range traversal {
		var next fieldpath.Word
		switch t := traverser.(type) {
		case hcl.TraverseRoot:
			next.Text = t.Name
		case hcl.TraverseAttr:
			next.Text = t.Name
		case hcl.TraverseIndex:
			key, err := convert.Convert(t.Key, cty.String)
			if err != nil || key.IsNull() {
				return nil
			}
			next.Text = key.AsString()
		}
		_, isPosition := next.Position()
		next.Quoted = endsAtMap(path)
		next.Bracketed = next.Quoted || isPosition
		path = append(path, next)
	}
	return path
}

func endsAtMap(path fieldpath.Words) bool {
	if len(path) == 1 && path[0].Text == "tags" {
		return true // further down, tags is a list
	}
	return len(path) > 0 && !path[len(path)-1].Bracketed && slices.Contains(mapAttributes, path[len(path)-1].Text)
}
