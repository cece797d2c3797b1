package migrate

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"runshim/internal/tfconfig"
	"runshim/normalize/fieldpath"
)

// A moduleInstance evaluates expressions as far as the files alone decide them.
// A root module's variables are unknown whatever their defaults, since any run
// may set them.
type moduleInstance struct {
	*tfconfig.Node
	// caller is where the arguments of the module's call are evaluated. The root module has none.
	caller *scope

	values map[string]cty.Value // by reference, as in var.name
}

// A scope is a place in a module instance, with its count or each if it has one.
type scope struct {
	*moduleInstance
	repetition map[string]cty.Value
}

// A declaration is a [tfconfig.Declaration] as the files of both CLIs have it.
type declaration tfconfig.Declaration

// expression returns an attribute's expression, or nil. Where several blocks set
// it, its value is unknown.
func (d declaration) expression(name string) hcl.Expression {
	var found hcl.Expression
	for _, block := range d {
		switch attribute := tfconfig.Attribute(block.Body, name); {
		case attribute == nil:
		case found != nil:
			return hcl.StaticExpr(cty.DynamicVal, attribute.Range)
		default:
			found = attribute.Expr
		}
	}
	return found
}

// functions are those that the CLIs take from cty unchanged. A call of any other
// is unknown.
var functions = map[string]function.Function{
	"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
	"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc,
	"keys": stdlib.KeysFunc, "lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc,
	"setproduct": stdlib.SetProductFunc, "split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "values": stdlib.ValuesFunc,
	"zipmap":   stdlib.ZipmapFunc,
	"length":   stdlib.LengthFunc, // which fails on a string or an object, and so leaves it unknown
	"tolist":   stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":    stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset":    stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"tostring": stdlib.MakeToFunc(cty.String),
}

// evaluate returns null for no expression, and an unknown value on any error.
func (s scope) evaluate(expr hcl.Expression) cty.Value {
	if expr == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	named := map[string]map[string]cty.Value{"var": {}, "local": {}}
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: functions}
	for _, reference := range expr.Variables() {
		kind := reference.RootName()
		if name, ok := secondName(reference); ok && named[kind] != nil {
			named[kind][name] = s.valueOf(kind, name)
		} else if value, ok := s.repetition[kind]; ok {
			ctx.Variables[kind] = value
		} else {
			ctx.Variables[kind] = cty.DynamicVal
		}
	}
	for kind, values := range named {
		ctx.Variables[kind] = cty.ObjectVal(values)
	}
	value, diags := expr.Value(ctx)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// secondName returns NAME of a reference that starts with KIND.NAME.
func secondName(reference hcl.Traversal) (string, bool) {
	if len(reference) < 2 {
		return "", false
	}
	step, ok := reference[1].(hcl.TraverseAttr)
	return step.Name, ok
}

// definition returns the expression that gives var.NAME or local.NAME its value,
// and its scope. It is nil if the files do not say.
func (m *moduleInstance) definition(kind, name string) (hcl.Expression, scope) {
	switch {
	case kind == "local":
		return declaration(m.Blocks("locals")).expression(name), scope{moduleInstance: m}
	case kind != "var" || m.caller == nil:
		return nil, scope{}
	}
	if argument := declaration(m.Call.Declaration).expression(name); argument != nil {
		return argument, *m.caller
	}
	return m.variable(name).expression("default"), scope{moduleInstance: m}
}

func (m *moduleInstance) variable(name string) declaration {
	var found declaration
	for _, block := range m.Blocks("variable") {
		if block.Labels[0] == name {
			found = append(found, block)
		}
	}
	return found
}

func (m *moduleInstance) valueOf(kind, name string) cty.Value {
	key := kind + "." + name
	if value, ok := m.values[key]; ok {
		return value
	}
	m.values[key] = cty.DynamicVal // also ends a cycle
	if expr, where := m.definition(kind, name); expr != nil {
		value := where.evaluate(expr)
		if kind == "var" {
			value = asDeclared(value, m.variable(name))
		}
		m.values[key] = value
	}
	return m.values[key]
}

// asDeclared converts an argument to its variable's type.
func asDeclared(value cty.Value, variable declaration) cty.Value {
	if value.IsNull() && variable.expression("nullable") != nil {
		return cty.DynamicVal // it may stand for the default
	}
	expr := variable.expression("type")
	if expr == nil {
		return value
	}
	wanted, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	converted, err := convert.Convert(value, wanted)
	if err != nil {
		return cty.DynamicVal
	}
	return converted
}

const maxCount = 10000

// expand returns a scope for each instance of a resource or a module call. Where
// the instances are unknown, or switched off for the time being, one scope with
// an unknown index or key stands for them all.
func (m *moduleInstance) expand(d declaration) []scope {
	var scopes []scope
	add := func(kind string, attributes map[string]cty.Value) {
		scopes = append(scopes, scope{m, map[string]cty.Value{kind: cty.ObjectVal(attributes)}})
	}
	outer := scope{moduleInstance: m}
	if count, err := convert.Convert(outer.evaluate(d.expression("count")), cty.Number); err == nil && isSet(count) {
		n, _ := count.AsBigFloat().Int64()
		for i := int64(0); i < n && n <= maxCount; i++ {
			add("count", map[string]cty.Value{"index": cty.NumberIntVal(i)})
		}
	}
	if each := outer.evaluate(d.expression("for_each")); isSet(each) && each.CanIterateElements() {
		for key, value := range each.Elements() {
			add("each", map[string]cty.Value{"key": key, "value": value})
		}
	}
	if len(scopes) == 0 {
		return []scope{outer}
	}
	return scopes
}

func isSet(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// knownText returns a value as a string, if it is known and can be one.
func knownText(value cty.Value) (string, bool) {
	text, err := convert.Convert(value, cty.String)
	if err != nil || !isSet(text) {
		return "", false
	}
	return text.AsString(), true
}

// configured returns what a resource's body sets at a path: null only
// if it certainly sets nothing.
func (s scope) configured(body hcl.Body, at fieldpath.Words) cty.Value {
	null := cty.NullVal(cty.DynamicPseudoType)
	if len(at) > 2 && at[1].Bracketed && !at[1].Quoted {
		position, _ := at[1].Position()
		blocks := tfconfig.Nested(body, at[0].Text, 0)
		generated := tfconfig.Generated(body, at[0].Text)
		if len(generated) == 0 && position < len(blocks) {
			return s.configured(blocks[position].Body, at[2:])
		}
		for _, block := range append(generated, blocks...) {
			if len(generated) > 0 && !s.configured(block.Body, at[2:]).IsNull() {
				return cty.DynamicVal
			}
		}
		return null
	}
	attribute := tfconfig.Attribute(body, at[0].Text)
	if attribute == nil {
		if len(tfconfig.Nested(body, at[0].Text, 0))+len(tfconfig.Generated(body, at[0].Text)) > 0 {
			return cty.DynamicVal
		}
		return null
	}
	value := s.evaluate(attribute.Expr)
	if len(at) == 1 || !isSet(value) {
		return value
	}
	if entry, diags := hcl.Index(value, cty.StringVal(at[1].Text), nil); !diags.HasErrors() {
		return entry
	}
	return null
}

// configured returns what the resource sets at a path, which is unknown if
// several blocks declare the resource.
func (r *resource) configured(at fieldpath.Words) cty.Value {
	if len(r.declaration) > 1 {
		return cty.DynamicVal
	}
	return r.scope.configured(r.declaration[0].Body, at)
}
