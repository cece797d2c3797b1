package tfconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// A Call is a module block that has a source.
type Call struct {
	// Declaration is empty for the source of a Terragrunt unit.
	Declaration Declaration
	// Source is the source as far as it is constant.
	Source string
	// Dir is the module's directory, if the source is a path that exists.
	Dir string
	// Computed is true if the source depends on variables and may be a path.
	Computed bool
}

// findCalls returns the module's calls of other modules. Where several blocks give
// one call a source, a CLI takes the last, and a module read for both has each.
func (m *Module) findCalls() []Call {
	var calls []Call
	for _, declaration := range m.declarations("module") {
		first := len(calls)
		for _, block := range declaration {
			source := Attribute(block.Body, "source")
			if source == nil {
				continue
			}
			if m.flavor != BothCLIs {
				calls = calls[:first]
			}
			call := newCall(m.Dir, source.Expr)
			call.Declaration = declaration
			calls = append(calls, call)
		}
	}
	return calls
}

// TerragruntFile is the configuration of a Terragrunt unit.
const TerragruntFile = "terragrunt.hcl"

// InTerragruntCache reports whether an absolute path is part of a copy that
// Terragrunt made, and will make again.
func InTerragruntCache(path string) bool {
	return slices.Contains(strings.Split(path, string(filepath.Separator)), ".terragrunt-cache")
}

// TerragruntSource returns the source of the Terragrunt unit in dir as a call, which is
// zero if there is none. One that may come from an included file, or from a part that
// does not parse, counts as computed.
func (l *Loader) TerragruntSource(dir string) Call {
	file := l.file(dir, TerragruntFile)
	for _, block := range Nested(file.Body, "terraform", 0) {
		if source := Attribute(block.Body, "source"); source != nil {
			return newCall(dir, source.Expr)
		}
	}
	return Call{Computed: file.Err != nil || len(Nested(file.Body, "include", 0))+len(Nested(file.Body, "include", 1)) > 0}
}

func newCall(dir string, source hcl.Expression) Call {
	text, whole := knownStart(source)
	call := Call{Source: text}
	switch path := strings.ReplaceAll(text, `\`, "/"); {
	case !whole:
		call.Computed = path == "" || path[0] == '.'
	case strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../"):
		call.Dir, _ = RealPath(filepath.Join(dir, path))
	case filepath.IsAbs(text):
		call.Dir, _ = RealPath(text)
	}
	return call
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
