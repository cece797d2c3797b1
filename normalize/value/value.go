// Package value holds a resource's state, configuration or plan in decoded form:
// list entries have keys, and paths name things by those keys.
package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A Value is a state, a configuration or a part of one. It never changes: an
// edit returns a copy. A nil Value is what a path finds where there is nothing,
// and counts as null.
type Value struct {
	// ty is the type in upstream's schema.
	ty cty.Type
	// key is an attribute's name, a map's key, or the key of a list entry.
	key string
	// parts are the attributes of a block, sorted by name; the entries of a map,
	// sorted by key; or those of a list or set.
	parts []*Value
	// decoded is the value as it came, if it has not been edited since.
	decoded       cty.Value
	null, unknown bool
	// text is a string, number or bool as text.
	text string
	// index finds a key among many parts. It is made on first use.
	index map[string]int
}

// Unknown returns a value that is known only at apply. It takes the type of the
// place that it is put in.
func Unknown() *Value { return &Value{ty: cty.DynamicPseudoType, unknown: true} }

// Null returns no value of a type.
func Null(ty cty.Type) *Value { return &Value{ty: ty, null: true} }

// String returns a value of text.
func String(text string) *Value {
	return &Value{ty: cty.String, decoded: cty.StringVal(text), text: text}
}

// Type returns the value's type in upstream's schema.
func (v *Value) Type() cty.Type {
	if v == nil {
		return cty.DynamicPseudoType
	}
	return v.ty
}

// Key returns what the value goes by in its block, map or list.
func (v *Value) Key() string { return v.key }

// IsNull reports whether there is no value.
func (v *Value) IsNull() bool { return v == nil || v.null }

// IsKnown reports whether the value itself is known, whatever its parts are.
func (v *Value) IsKnown() bool { return v == nil || !v.unknown }

// IsWhollyKnown reports whether the value and all its parts are known.
func (v *Value) IsWhollyKnown() bool {
	return v.IsKnown() && !slices.ContainsFunc(v.Parts(), func(part *Value) bool { return !part.IsWhollyKnown() })
}

// Exists reports whether the value is known and not null.
func (v *Value) Exists() bool { return v.IsKnown() && !v.IsNull() }

// IsEmpty reports whether the value is null or its type's zero, which upstream's
// SDK and the API do not tell apart. A block that is there is never empty.
func (v *Value) IsEmpty() bool {
	switch {
	case v.IsNull():
		return true
	case v.unknown || v.ty.IsObjectType():
		return false
	case v.ty.IsPrimitiveType():
		text := v.Text()
		return text == "" || v.ty == cty.Number && text == "0" || v.ty == cty.Bool && text == "false"
	}
	return len(v.parts) == 0
}

// IsBlank reports whether the value is a block with nothing in it but empty values.
func (v *Value) IsBlank() bool {
	return v.Exists() && v.ty.IsObjectType() && !slices.ContainsFunc(v.parts, func(part *Value) bool { return !part.IsEmpty() })
}

// IsDeclared reports whether a part of a configuration is written in it, or may
// turn out to be. A zero that is written counts.
func (v *Value) IsDeclared() bool { return !v.IsNull() && (!v.IsBlocks() || !v.IsEmpty()) }

// ZeroIsSetting reports whether the zero of the value's type says something. False
// and 0 do. An empty text or list is how a module leaves a field unset.
func (v *Value) ZeroIsSetting() bool { return v.Type() == cty.Bool || v.Type() == cty.Number }

// IsBlocks reports whether the value is a list or set of blocks.
func (v *Value) IsBlocks() bool { return HoldsBlocks(v.Type()) }

// HoldsBlocks reports whether a type is a list or set of blocks.
func HoldsBlocks(ty cty.Type) bool {
	return (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
}

// Text returns a string, number or bool as text, and "" for anything else.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	return v.text
}

// Parts returns the attributes or entries. The caller must not change the slice.
func (v *Value) Parts() []*Value {
	if v == nil {
		return nil
	}
	return v.parts
}

// Len returns the number of attributes or entries.
func (v *Value) Len() int { return len(v.Parts()) }

// Get returns the attribute or entry with a key. Where a key repeats it returns
// the last. A part of an unknown value is unknown.
func (v *Value) Get(key string) *Value {
	if !v.IsKnown() {
		return Unknown()
	}
	if i := v.Position(key); i >= 0 {
		return v.parts[i]
	}
	return nil
}

// Has reports whether a list has an entry with the key of another.
func (v *Value) Has(entry *Value) bool { return v.Position(entry.key) >= 0 }

// Position returns where Get finds a key, or -1.
func (v *Value) Position(key string) int {
	const fewParts = 48
	if v.Len() <= fewParts {
		for i, part := range slices.Backward(v.Parts()) {
			if part.key == key {
				return i
			}
		}
		return -1
	}
	if v.index == nil {
		v.index = make(map[string]int, len(v.parts))
		for i, part := range v.parts {
			v.index[part.key] = i
		}
	}
	if i, ok := v.index[key]; ok {
		return i
	}
	return -1
}

// At returns the value at a path: nil where the value or the pinned schema
// lacks it, and unknown where the way there is unknown.
func (v *Value) At(path Path) *Value {
	for _, step := range path {
		v = v.Step(step)
	}
	return v
}

// Step returns the part that one step of a path leads to.
func (v *Value) Step(step Step) *Value {
	if step.Kind != Index || !v.IsKnown() {
		return v.Get(step.Name)
	}
	if step.Index < v.Len() {
		return v.parts[step.Index]
	}
	return nil
}

// Name returns a block's name, or "" if it has none or it is unknown.
func (v *Value) Name() string { return v.Get("name").Text() }

// StepAll returns the part that a step leads to in each of the values.
func StepAll(values []*Value, step Step) []*Value {
	parts := make([]*Value, len(values))
	for i, v := range values {
		parts[i] = v.Step(step)
	}
	return parts
}
