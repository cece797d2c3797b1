package value

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// SetsAsLists returns a type with a list in place of each set. The two are the
// same on the wire, and decoding as this type is many times faster: cty hashes
// a set's elements to build it, and sorts them at each read.
func SetsAsLists(ty cty.Type) cty.Type {
	switch {
	case ty.IsObjectType():
		attrs := map[string]cty.Type{}
		for name, attr := range ty.AttributeTypes() {
			attrs[name] = SetsAsLists(attr)
		}
		return cty.Object(attrs)
	case ty.IsListType() || ty.IsSetType():
		return cty.List(SetsAsLists(ty.ElementType()))
	case ty.IsMapType():
		return cty.Map(SetsAsLists(ty.ElementType()))
	}
	return ty
}

// FromCty reads a value of the schema's type ty, or of SetsAsLists(ty).
func (l Layout) FromCty(v cty.Value, ty cty.Type) *Value { return l.fromCty(v, ty, "") }

func (l Layout) fromCty(v cty.Value, ty cty.Type, key string) *Value {
	out := &Value{ty: ty, key: key, decoded: v, unknown: !v.IsKnown(), null: v.IsNull()}
	switch {
	case !out.Exists():
	case ty.IsPrimitiveType():
		out.text = textOf(v)
	case !v.CanIterateElements():
	case ty.IsObjectType():
		types := ty.AttributeTypes()
		out.parts = make([]*Value, 0, len(types))
		for _, name := range slices.Sorted(maps.Keys(types)) {
			out.parts = append(out.parts, l.fromCty(v.GetAttr(name), types[name], name))
		}
	default:
		for at, element := range v.Elements() {
			elementType, elementKey := element.Type(), ""
			if ty.IsCollectionType() {
				elementType = ty.ElementType()
			}
			if ty.IsMapType() {
				elementKey = at.AsString()
			}
			out.parts = append(out.parts, l.fromCty(element, elementType, elementKey))
		}
		if HoldsBlocks(ty) {
			assignKeys(l[key].Key, out.parts)
		}
	}
	return out
}

func textOf(v cty.Value) string {
	switch v.Type() {
	case cty.String:
		return v.AsString()
	case cty.Bool:
		return strconv.FormatBool(v.True())
	}
	// Formatting a big.Float is slow, and nearly every number is a whole one.
	number := v.AsBigFloat()
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(whole, 10)
	}
	return number.Text('f', -1)
}

// Cty returns the value as one of type ty, the type that it was decoded as.
func (v *Value) Cty(ty cty.Type) cty.Value {
	switch {
	case v == nil:
		return cty.NullVal(ty)
	case v.decoded.Type() != cty.NilType:
		return v.decoded
	case v.unknown:
		return cty.UnknownVal(ty)
	case v.null:
		return cty.NullVal(ty)
	case ty.IsObjectType():
		attrs := make(map[string]cty.Value, len(v.parts))
		for _, part := range v.parts {
			attrs[part.key] = part.Cty(ty.AttributeType(part.key))
		}
		return cty.ObjectVal(attrs)
	case ty.IsMapType():
		return v.ctyMap(ty.ElementType())
	}
	elements := make([]cty.Value, len(v.parts))
	for i, part := range v.parts {
		elements[i] = part.Cty(ty.ElementType())
	}
	switch {
	case ty.IsSetType() && len(elements) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsSetType():
		return cty.SetVal(elements)
	case len(elements) == 0:
		return cty.ListValEmpty(ty.ElementType())
	}
	return cty.ListVal(elements)
}

func (v *Value) ctyMap(element cty.Type) cty.Value {
	if len(v.parts) == 0 {
		return cty.MapValEmpty(element)
	}
	entries := make(map[string]cty.Value, len(v.parts))
	for _, part := range v.parts {
		entries[part.key] = part.Cty(element)
	}
	return cty.MapVal(entries)
}
