package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"runshim/normalize/fieldpath"
)

// Omits reports whether one of the module's resources certainly sets nothing at a path,
// whoever calls the module and whatever its variables are.
func (m *Module) Omits(resource Declaration, at fieldpath.Words) bool {
	return !slices.ContainsFunc(resource, func(block Block) bool { return m.maySet(block.Body, at) })
}

func (m *Module) maySet(body hcl.Body, at fieldpath.Words) bool {
	if attribute := Attribute(body, at[0].Text); attribute != nil {
		search := keySearch{locals: m.locals, seen: map[string]bool{}}
		if len(at) == 2 && at[1].Quoted {
			search.key = &at[1].Text
		}
		return search.mayFind(attribute.Expr)
	}
	blocks := append(Nested(body, at[0].Text, 0), Generated(body, at[0].Text)...)
	if len(at) <= 2 {
		return len(blocks) > 0
	}
	return slices.ContainsFunc(blocks, func(block *hcl.Block) bool { return m.maySet(block.Body, at[2:]) })
}

func (m *Module) findLocals() map[string][]hcl.Expression {
	locals := map[string][]hcl.Expression{}
	for _, block := range m.Blocks("locals") {
		attributes, _ := block.Body.JustAttributes()
		for name, attribute := range attributes {
			locals[name] = append(locals[name], attribute.Expr)
		}
	}
	return locals
}

// A keySearch looks for a key in the map that an expression makes, or with no key for any value.
type keySearch struct {
	key    *string
	locals map[string][]hcl.Expression
	seen   map[string]bool
}

// mostLocals ends the search through a chain of locals that no person wrote.
const mostLocals = 100

// mayFind follows locals, conditions and merge. Any other expression may hold anything.
func (s keySearch) mayFind(expr hcl.Expression) bool {
	switch e := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return !e.Val.IsNull()
	case *hclsyntax.ParenthesesExpr:
		return s.mayFind(e.Expression)
	case *hclsyntax.ConditionalExpr:
		return s.mayFind(e.TrueResult) || s.mayFind(e.FalseResult)
	case *hclsyntax.FunctionCallExpr:
		return s.key == nil || e.Name != "merge" || slices.ContainsFunc(e.Args, func(arg hclsyntax.Expression) bool { return s.mayFind(arg) })
	case *hclsyntax.ObjectConsExpr:
		return s.key == nil || slices.ContainsFunc(e.Items, func(item hclsyntax.ObjectConsItem) bool {
			key := literal(item.KeyExpr)
			return key == "" || key == *s.key
		})
	case *hclsyntax.ScopeTraversalExpr:
		local, _ := e.Traversal[len(e.Traversal)-1].(hcl.TraverseAttr)
		if len(e.Traversal) != 2 || e.Traversal.RootName() != "local" || s.locals[local.Name] == nil || len(s.seen) > mostLocals {
			return true
		}
		again := s.seen[local.Name]
		s.seen[local.Name] = true
		return !again && slices.ContainsFunc(s.locals[local.Name], s.mayFind)
	}
	return true
}
