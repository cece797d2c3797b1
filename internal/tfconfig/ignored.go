package tfconfig

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"runshim/normalize/fieldpath"
)

// An IgnoredEntry is one element of an ignore_changes list.
type IgnoredEntry struct {
	At hcl.Range
	// Path is nil for an entry that is no path. Only a label's or an annotation's key is quoted in it.
	Path fieldpath.Words
}

// IgnoreChanges returns the entries of a resource's ignore_changes, in all of its blocks.
// The keyword all has none.
func (d Declaration) IgnoreChanges() []IgnoredEntry {
	var entries []IgnoredEntry
	for _, block := range d {
		for _, lifecycle := range Nested(block.Body, "lifecycle", 0) {
			if attribute := Attribute(lifecycle.Body, "ignore_changes"); attribute != nil {
				elements, _ := hcl.ExprList(attribute.Expr)
				for _, element := range elements {
					entries = append(entries, IgnoredEntry{element.Range(), parsePath(element)})
				}
			}
		}
	}
	return entries
}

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
	inMap := false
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
		next.Quoted, next.Bracketed = inMap, inMap || isPosition
		path, inMap = append(path, next), !inMap && (next.Text == "labels" || next.Text == "annotations")
	}
	return path
}
