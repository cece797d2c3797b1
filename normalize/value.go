package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// present reports whether all the values are known and not null.
func present(values ...cty.Value) bool {
	return !slices.ContainsFunc(values, func(v cty.Value) bool { return !v.IsKnown() || v.IsNull() })
}

// text returns a string or number as text, and "" for anything else.
func text(v cty.Value) string {
	switch {
	case !present(v):
		return ""
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Number:
		return v.AsBigFloat().Text('f', -1)
	}
	return ""
}

// nameOf returns the name of a list entry, or "" if it is absent or unknown.
func nameOf(entry cty.Value) string { return text(attr(entry, "name")) }

// hasUnknownName reports whether any entry's name is known only at apply.
func hasUnknownName(list []cty.Value) bool {
	return slices.ContainsFunc(list, func(entry cty.Value) bool { return !attr(entry, "name").IsKnown() })
}

// size returns the length of a collection, and 0 for anything else.
func size(v cty.Value) int {
	if !present(v) || !v.Type().IsCollectionType() {
		return 0
	}
	return v.LengthInt()
}

// items returns the elements of a list or set, and none if it is null or
// unknown. For a set this sorts, so call it once.
func items(v cty.Value) []cty.Value {
	if size(v) == 0 {
		return nil
	}
	return v.AsValueSlice()
}

// entries returns the known, non-null part of a map of strings.
func entries(m cty.Value) map[string]string {
	out := map[string]string{}
	if size(m) == 0 {
		return out
	}
	for key, value := range m.AsValueMap() {
		if present(value) {
			out[key] = text(value)
		}
	}
	return out
}

func stringMap(values map[string]string) cty.Value {
	if len(values) == 0 {
		return cty.MapValEmpty(cty.String)
	}
	out := make(map[string]cty.Value, len(values))
	for key, value := range values {
		out[key] = cty.StringVal(value)
	}
	return cty.MapVal(out)
}

// collection builds a list or a set, as the type says, or an empty map.
func collection(ty cty.Type, elements []cty.Value) cty.Value {
	switch {
	case ty.IsMapType():
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsSetType() && len(elements) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsSetType():
		return cty.SetVal(elements)
	case len(elements) == 0:
		return cty.ListValEmpty(ty.ElementType())
	}
	return cty.ListVal(elements)
}

// isEmpty reports whether v is null or its type's zero, which upstream's SDK
// and the API do not tell apart. A block that is there is never empty.
func isEmpty(v cty.Value) bool {
	switch ty := v.Type(); {
	case !v.IsKnown():
		return false
	case v.IsNull():
		return true
	case ty.IsCollectionType():
		return v.LengthInt() == 0
	case ty == cty.String:
		return v.AsString() == ""
	case ty == cty.Number:
		return v.AsBigFloat().Sign() == 0
	case ty == cty.Bool:
		return v.False()
	}
	return false
}

// equivalent reports whether two values are known and differ at most in how
// they spell empty.
func equivalent(a, b cty.Value) bool {
	switch ty := a.Type(); {
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case !a.IsKnown() || !b.IsKnown() || size(a) != size(b):
		return false
	case ty.IsObjectType():
		for name := range ty.AttributeTypes() {
			if !equivalent(a.GetAttr(name), b.GetAttr(name)) {
				return false
			}
		}
		return true
	case ty.IsListType():
		return slices.EqualFunc(items(a), items(b), equivalent)
	case ty.IsSetType():
		return !slices.Contains(pair(items(a), items(b), equivalent), unpaired)
	}
	return a.IsWhollyKnown() && a.RawEquals(b)
}
