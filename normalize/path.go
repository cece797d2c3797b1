package normalize

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// absent is what get finds where there is nothing.
var absent = cty.NullVal(cty.DynamicPseudoType)

// path reads "template.0.containers".
func path(dotted string) cty.Path { return under(nil, dotted) }

// under extends a path by the steps of "resources.0.limits".
func under(at cty.Path, dotted string) cty.Path {
	for part := range strings.SplitSeq(dotted, ".") {
		if i, err := strconv.Atoi(part); err == nil {
			at = at.IndexInt(i)
		} else {
			at = at.GetAttr(part)
		}
	}
	return at
}

// get returns the value at a path: null where the value or this version's
// schema lacks it, unknown where the way there is unknown.
func get(v cty.Value, at cty.Path) cty.Value {
	for _, step := range at {
		v = child(v, step)
	}
	return v
}

func child(v cty.Value, step cty.PathStep) cty.Value {
	if !v.IsKnown() {
		return cty.DynamicVal
	}
	if v.IsNull() {
		return absent
	}
	switch step := step.(type) {
	case cty.GetAttrStep:
		if v.Type().IsObjectType() && v.Type().HasAttribute(step.Name) {
			return v.GetAttr(step.Name)
		}
	case cty.IndexStep:
		if (v.Type().IsListType() || v.Type().IsMapType()) && v.HasIndex(step.Key).True() {
			return v.Index(step.Key)
		}
	}
	return absent
}

func attr(v cty.Value, name string) cty.Value { return child(v, cty.GetAttrStep{Name: name}) }

// inSchema reports whether values of the type can have the path.
func inSchema(ty cty.Type, at cty.Path) bool {
	for _, step := range at {
		name, isAttr := step.(cty.GetAttrStep)
		switch {
		case isAttr && ty.IsObjectType() && ty.HasAttribute(name.Name):
			ty = ty.AttributeType(name.Name)
		case !isAttr && ty.IsCollectionType():
			ty = ty.ElementType()
		default:
			return false
		}
	}
	return true
}

// put returns v with an edit made. A missing block on the way is made from the
// one in model. Where the way is unknown or not in the schema, v is unchanged.
func put(v cty.Value, e edit, model cty.Value) cty.Value {
	if len(e.at) == 0 {
		return as(v, e.value)
	}
	if !v.IsKnown() {
		return v
	}
	step, rest := e.at[0], edit{e.at[1:], e.value}
	model = child(model, step)
	switch step := step.(type) {
	case cty.GetAttrStep:
		if v.IsNull() || !inSchema(v.Type(), e.at) {
			return v
		}
		attrs := v.AsValueMap()
		attrs[step.Name] = put(attrs[step.Name], rest, model)
		return cty.ObjectVal(attrs)
	case cty.IndexStep:
		if v.Type().IsMapType() {
			return putKey(v, step.Key.AsString(), e.value)
		}
		list := items(v)
		if len(list) == 0 && present(model) && !e.value.IsNull() {
			list = []cty.Value{blank(model)}
		}
		i, _ := step.Key.AsBigFloat().Int64()
		if int(i) >= len(list) {
			return v
		}
		list[i] = put(list[i], rest, model)
		return cty.ListVal(list)
	}
	return v
}

// as gives an absent value the type of the one it replaces. A block list is
// never null.
func as(old, value cty.Value) cty.Value {
	switch {
	case value.Type() != cty.DynamicPseudoType:
		return value
	case !value.IsKnown():
		return cty.UnknownVal(old.Type())
	case old.Type().IsCollectionType() && !old.IsNull():
		return collection(old.Type(), nil)
	}
	return cty.NullVal(old.Type())
}

func putKey(m cty.Value, key string, value cty.Value) cty.Value {
	values := map[string]cty.Value{}
	if size(m) > 0 {
		values = m.AsValueMap()
	}
	if _, had := values[key]; !had && value.IsNull() {
		return m
	}
	values[key] = value
	if value.IsNull() {
		delete(values, key)
	}
	if len(values) == 0 {
		return collection(m.Type(), nil)
	}
	return cty.MapVal(values)
}

// identity names the attributes of a metadata block that the server fills.
var identity = []string{"name", "namespace", "generation", "resource_version", "self_link", "uid"}

// blank returns a block with none of the settings of the given one.
func blank(block cty.Value) cty.Value {
	attrs := block.AsValueMap()
	isMetadata := block.Type().HasAttribute("resource_version")
	for name, value := range attrs {
		if !isMetadata || !slices.Contains(identity, name) {
			attrs[name] = as(value, absent)
		}
	}
	return cty.ObjectVal(attrs)
}

// describe writes a path for people. Map keys are the user's data, so the path
// ends before one.
func describe(at cty.Path) string {
	var b strings.Builder
	for _, step := range at {
		switch step := step.(type) {
		case cty.GetAttrStep:
			b.WriteString("." + step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.Number {
				fmt.Fprintf(&b, "[%s]", text(step.Key))
			}
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}
