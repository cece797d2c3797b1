package value

import (
	"iter"
	"slices"
)

// Same reports whether two values mean the same: they are known, and differ at
// most in how they spell empty. A rule that knows two other spellings to mean
// the same puts the state's into the plan, and so makes them the same here.
func Same(a, b *Value) bool {
	switch {
	case a == b:
		return a.IsWhollyKnown()
	case a.IsEmpty() || b.IsEmpty():
		return a.IsEmpty() && b.IsEmpty()
	case a.unknown || b.unknown:
		return false
	}
	return equalParts(a, b, Same)
}

// Identical reports whether Terraform would see no difference between two values.
func Identical(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case !a.Exists() || !b.Exists():
		return a.IsNull() == b.IsNull() && a.IsKnown() == b.IsKnown()
	}
	return equalParts(a, b, Identical)
}

func equalParts(a, b *Value, equal func(a, b *Value) bool) bool {
	switch {
	case a.ty.IsPrimitiveType():
		return a.Text() == b.Text()
	case a.ty.IsSetType():
		return len(a.parts) == len(b.parts) && !slices.Contains(Pair(a.parts, b.parts, equal), Unpaired)
	}
	isMap := a.ty.IsMapType()
	return slices.EqualFunc(a.parts, b.parts, func(a, b *Value) bool { return (!isMap || a.key == b.key) && equal(a, b) })
}

// A Difference is one text that a plan would show as changed.
type Difference struct {
	At          Path
	State, Next *Value
}

// ChangedTexts yields each place where both values have a text and the two
// differ. It compares as Terraform does: lists by position, and sets by key.
func ChangedTexts(state, next *Value) iter.Seq[Difference] {
	return func(yield func(Difference) bool) { changedTexts(make(Path, 0, 16), state, next, yield) }
}

func changedTexts(at Path, state, next *Value, yield func(Difference) bool) bool {
	if state == next || !state.Exists() || !next.Exists() {
		return true
	}
	if next.ty.IsPrimitiveType() {
		return state.Text() == next.Text() || yield(Difference{slices.Clone(at), state, next})
	}
	for i, part := range next.parts {
		step := next.StepTo(i)
		if next.ty.IsListType() {
			step = Step{Kind: Index, Index: i}
		}
		if !changedTexts(append(at, step), state.Step(step), part, yield) {
			return false
		}
	}
	return true
}
