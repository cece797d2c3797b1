package migrate

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/fieldpath"
)

// An outline is what the files say of a string.
type outline struct {
	// pattern has a * for each unknown part.
	pattern string
	// origin names each unknown part, so two strings of one origin are equal.
	origin string
}

// maxReferences bounds how many variables and locals one outline follows.
const maxReferences = 100

func (s scope) outline(expr hcl.Expression) outline {
	budget := maxReferences
	result := s.outlineWithin(expr, &budget)
	for strings.Contains(result.pattern, "**") {
		result.pattern = strings.ReplaceAll(result.pattern, "**", "*")
	}
	return result
}

func (s scope) outlineWithin(expr hcl.Expression, budget *int) outline {
	value := s.evaluate(expr)
	if value.IsNull() {
		return outline{pattern: "*"}
	}
	if text, ok := knownText(value); ok {
		return outline{text, text}
	}
	unknown := outline{"*", s.Address + expr.Range().String()}
	switch expr := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return s.outlineWithin(expr.Wrapped, budget)
	case *hclsyntax.TemplateExpr:
		var whole outline
		for _, part := range expr.Parts {
			next := s.outlineWithin(part, budget)
			whole = outline{whole.pattern + next.pattern, whole.origin + next.origin}
		}
		return whole
	case *hclsyntax.ScopeTraversalExpr:
		kind := expr.Traversal.RootName()
		if name, ok := secondName(expr.Traversal); ok && len(expr.Traversal) == 2 && (kind == "var" || kind == "local") {
			if definition, where := s.definition(kind, name); definition != nil && *budget > 0 {
				*budget--
				return where.outlineWithin(definition, budget)
			}
			unknown.origin = "${" + s.Qualify(kind+"."+name) + "}"
		}
	}
	if value.Type() == cty.String {
		unknown.pattern = value.Range().StringPrefix() + "*"
	}
	return unknown
}

func isPattern(name string) bool { return strings.Contains(name, "*") }

// overlap reports whether some name fits both patterns.
func overlap(a, b string) bool {
	if !isPattern(a) || !isPattern(b) {
		return fieldpath.Match(a, b) || fieldpath.Match(b, a)
	}
	ends := func(pattern string) (start, end string) {
		parts := strings.Split(pattern, "*")
		return parts[0], parts[len(parts)-1]
	}
	aStart, aEnd := ends(a)
	bStart, bEnd := ends(b)
	return (strings.HasPrefix(aStart, bStart) || strings.HasPrefix(bStart, aStart)) &&
		(strings.HasSuffix(aEnd, bEnd) || strings.HasSuffix(bEnd, aEnd))
}
