package migrate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/cli/tfmodule"
)

// An entry is one element of an ignore_changes list, or the keyword all.
type entry struct {
	// at identifies the entry among all files.
	at hcl.Range
	// path is nil for all, and for an entry that is not a path.
	path path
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
		for _, lifecycle := range tfmodule.Nested(block.Body, "lifecycle", 0) {
			attribute := tfmodule.Attribute(lifecycle.Body, "ignore_changes")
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

// A path leads from a resource to a block, an attribute or a map's key.
type path []step

// A step has either a name or an index.
type step struct {
	name  string
	index int
	// key is true where the name is a map's key.
	key bool
}

func (s step) isIndex() bool { return s.name == "" && !s.key }

// mapAttributes are the attributes whose keys are the user's.
var mapAttributes = []string{"labels", "annotations", "limits", "requests", "environment_variables", "volume_attributes"}

// parsePath also reads a path in quotes, as Terraform 0.11 had them.
func parsePath(expr hcl.Expression) path {
	if value, diags := expr.Value(nil); !diags.HasErrors() && value.Type() == cty.String && isSet(value) {
		if expr, diags = hclsyntax.ParseExpression([]byte(value.AsString()), "", hcl.InitialPos); diags.HasErrors() {
			return nil
		}
	}
	traversal, diags := hcl.RelTraversalForExpr(expr)
	if diags.HasErrors() {
		return nil
	}
	var p path
	for _, traverser := range traversal {
		var next step
		switch t := traverser.(type) {
		case hcl.TraverseAttr:
			next.name = t.Name
		case hcl.TraverseIndex:
			text, ok := knownText(t.Key)
			if !ok {
				return nil
			}
			next.name = text
		}
		next.key = len(p) > 0 && slices.Contains(mapAttributes, p[len(p)-1].name) && !p[len(p)-1].key
		if index, err := strconv.Atoi(next.name); err == nil && index >= 0 && !next.key {
			next = step{index: index}
		}
		p = append(p, next)
	}
	return p
}

// String writes the path as lists and ignore_changes both take it.
func (p path) String() string {
	var text strings.Builder
	for _, s := range p {
		switch {
		case s.key:
			text.WriteString(`["` + s.name + `"]`)
		case s.isIndex():
			fmt.Fprintf(&text, "[%d]", s.index)
		default:
			text.WriteString("." + s.name)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// attributes joins the path's attribute names with dots, without indexes or keys.
func (p path) attributes() string {
	var names []string
	for _, s := range p {
		if !s.key && !s.isIndex() {
			names = append(names, s.name)
		}
	}
	return strings.Join(names, ".")
}

func (p path) last() step { return p[len(p)-1] }

// startsWith reports whether p is the other path, or lies inside it.
func (p path) startsWith(other path) bool {
	return len(other) <= len(p) && slices.Equal(p[:len(other)], other)
}
