package value

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// With returns v with a value put at a path. A null value removes a map's key or
// a list's entry, and a new entry goes last. Where the way is unknown, missing or
// not in the schema, v is returned.
func (v *Value) With(path Path, value *Value) *Value {
	if len(path) == 0 {
		return v.replacedBy(value)
	}
	if v == nil || v.unknown || v.null && v.ty.IsObjectType() || !v.CanHave(path) {
		return v
	}
	step, rest := path[0], path[1:]
	position := v.Position(step.Name)
	if step.Kind == Index {
		if position = step.Index; position >= len(v.parts) {
			position = -1
		}
	}
	switch removes := len(rest) == 0 && step.Kind != Attr && value.IsNull(); {
	case position >= 0 && removes:
		return v.WithParts(slices.Delete(slices.Clone(v.parts), position, position+1))
	case position >= 0:
		return v.withPart(position, v.parts[position].With(rest, value))
	case value.IsNull() || step.Kind == Index && step.Index != len(v.parts):
		return v
	case len(rest) == 0:
		return v.withNewPart((&Value{ty: v.ty.ElementType(), key: step.Name}).replacedBy(value))
	}
	return v
}

// WithParts returns a value of the same type and key with other attributes or entries.
func (v *Value) WithParts(parts []*Value) *Value { return &Value{ty: v.ty, key: v.key, parts: parts} }

func (v *Value) withPart(position int, part *Value) *Value {
	if part == v.parts[position] {
		return v
	}
	parts := slices.Clone(v.parts)
	parts[position] = part
	return v.WithParts(parts)
}

func (v *Value) withNewPart(part *Value) *Value {
	parts := append(slices.Clip(v.parts), part)
	if v.ty.IsMapType() {
		slices.SortFunc(parts, func(a, b *Value) int { return strings.Compare(a.key, b.key) })
	}
	return v.WithParts(parts)
}

// WithKey returns the value under another key.
func (v *Value) WithKey(key string) *Value {
	if v.key == key {
		return v
	}
	out := *v
	out.key = key
	return &out
}

// replacedBy returns a value fit for v's place. Nothing becomes an empty
// collection where there was one, since a list of blocks is never null.
func (v *Value) replacedBy(value *Value) *Value {
	switch {
	case value.Type() != cty.DynamicPseudoType:
		return value.WithKey(v.key)
	case !value.IsKnown():
		return &Value{ty: v.ty, key: v.key, unknown: true}
	case v.ty.IsCollectionType() && !v.null:
		return v.WithParts(nil)
	}
	return &Value{ty: v.ty, key: v.key, null: true}
}

// Either returns what is known of a value that will turn out to be a or b: in a
// block, the attributes on which they agree.
func Either(a, b *Value) *Value {
	if !a.Type().IsObjectType() {
		return Unknown()
	}
	return a.Map(func(attr *Value) *Value {
		if Same(attr, b.Get(attr.key)) {
			return attr
		}
		return Unknown()
	})
}

// Map returns v with f's value in place of each attribute or entry.
func (v *Value) Map(f func(part *Value) *Value) *Value {
	var parts []*Value
	for i, part := range v.Parts() {
		if mapped := f(part); mapped != part {
			if parts == nil {
				parts = slices.Clone(v.parts)
			}
			parts[i] = part.replacedBy(mapped)
		}
	}
	if parts == nil {
		return v
	}
	return v.WithParts(parts)
}

// KnownFrom returns v with other's value in each place where v is unknown.
func (v *Value) KnownFrom(other *Value) *Value {
	if !v.IsKnown() {
		return other
	}
	position := -1
	return v.Map(func(part *Value) *Value {
		position++
		switch {
		case v.ty.IsObjectType() || v.ty.IsMapType():
			return part.KnownFrom(other.Get(part.key))
		case v.Len() == other.Len() && !v.ty.IsSetType():
			return part.KnownFrom(other.parts[position])
		}
		return part
	})
}
