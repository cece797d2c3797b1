package migrate

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/tfconfig"
	"runshim/normalize/fieldpath"
)

// An entry is one element of an ignore_changes list, or the keyword all.
type entry struct {
	// at identifies the entry among all files.
	at hcl.Range
	// path is nil for all, and for an entry that is not a path.
	path fieldpath.Words
	all  bool
}

func (e entry) String() string {
	switch {
	case e.all:
		return "all"
	case e.path == nil:
		return fmt.Sprintf("the entry in line %d", e.at.Start.Line)
	}
	return e.path.String()
}

// entriesOf returns the entries of a resource's ignore_changes.
func entriesOf(resource declaration) []entry {
	var entries []entry
	for _, block := range resource {
		for _, lifecycle := range tfconfig.Nested(block.Body, "lifecycle", 0) {
			attribute := tfconfig.Attribute(lifecycle.Body, "ignore_changes")
			if attribute == nil {
				continue
			}
			elements, diags := hcl.ExprList(attribute.Expr)
			if diags.HasErrors() {
				entries = append(entries, entry{at: attribute.Expr.Range(), all: hcl.ExprAsKeyword(attribute.Expr) == "all"})
			}
			for _, element := range elements {
				entries = append(entries, entry{at: element.Range(), path: parsePath(element)})
			}
		}
	}
	return entries
}

// mapAttributes are the attributes whose keys are the user's.
var mapAttributes = []string{"labels", "annotations", "limits", "requests", "environment_variables", "volume_attributes"}

// parsePath also reads a path in quotes, as Terraform 0.11 had them.
func parsePath(expr hcl.Expression) fieldpath.Words {
	if value, diags := expr.Value(nil); !diags.HasErrors() && value.Type() == cty.String && isSet(value) {
		if expr, diags = hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos); diags.HasErrors() {
			return nil
		}
	}
	traversal, diags := hcl.RelTraversalForExpr(expr)
	if diags.HasErrors() {
		return nil
	}
	var path fieldpath.Words
	for _, traverser := range traversal {
		var next fieldpath.Word
		switch t := traverser.(type) {
		case hcl.TraverseAttr:
			next.Text = t.Name
		case hcl.TraverseIndex:
			var ok bool
			if next.Text, ok = knownText(t.Key); !ok {
				return nil
			}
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

// attributesOf joins a path's attribute names with dots, without positions or keys.
func attributesOf(path fieldpath.Words) string {
	return slices.DeleteFunc(slices.Clone(path), func(word fieldpath.Word) bool { return word.Bracketed }).String()
}
