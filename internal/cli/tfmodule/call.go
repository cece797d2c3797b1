package tfmodule

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A Call is a module block that has a source.
type Call struct {
	Name string
	// Dir is the module's directory, if the source is a path that exists.
	Dir string
	// Computed is true if the source depends on variables and may be a path.
	Computed bool
}

// Calls returns the module's calls of other modules.
func (m Module) Calls() []Call {
	var calls []Call
	for _, block := range m.Blocks("module") {
		attribute := Attribute(block.Body, "source")
		if attribute == nil {
			continue
		}
		call := Call{Name: block.Labels[0]}
		source, whole := knownStart(attribute.Expr)
		switch path := strings.ReplaceAll(source, `\`, "/"); {
		case !whole:
			call.Computed = source == "" || source[0] == '.'
		case strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../"):
			call.Dir, _ = RealPath(filepath.Join(m.Dir, path))
		case filepath.IsAbs(source):
			call.Dir, _ = RealPath(source)
		}
		calls = append(calls, call)
	}
	return calls
}

// knownStart returns a string expression's value up to its first variable, and
// whether that is all of it.
func knownStart(expr hcl.Expression) (text string, whole bool) {
	unknown := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.DynamicVal, "local": cty.DynamicVal}}
	switch value, _ := expr.Value(unknown); {
	case value.Type() != cty.String || value.IsNull():
		return "", false
	case value.IsKnown():
		return value.AsString(), true
	default:
		return value.Range().StringPrefix(), false
	}
}
