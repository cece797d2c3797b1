package cloudrun

import (
	"slices"

	"runshim/normalize/value"
)

// An Edit puts a value at a path of Next. A nil value removes what is there.
type Edit struct {
	At    value.Path
	Value *value.Value
	// Send says what the update sends there, unless others have changed it by then.
	Send Send
}

// A Send says what an update makes of an edit to its plan.
type Send int

const (
	// SendPlanned sends the edit's value.
	SendPlanned Send = iota
	// SendDeclared is for a value that only keeps the plan quiet. The update sends what
	// the configuration has there, which may be nothing, as upstream alone would.
	SendDeclared
	// SendNothing leaves the path out, whatever the configuration has there.
	SendNothing
)

// Put is the edit that puts a value at a path.
func Put(at value.Path, v *value.Value) Edit { return Edit{At: at, Value: v} }

// Remove is the edit that empties a path.
func Remove(at value.Path) Edit { return Edit{At: at} }

// Unsent marks edits as ones that only keep the plan quiet.
func Unsent(edits ...Edit) []Edit {
	for i := range edits {
		edits[i].Send = SendDeclared
	}
	return edits
}

// Keep is the edit that puts the state's value at a path.
func (c Change) Keep(at value.Path) Edit { return Put(at, c.State.At(at)) }

// PutDeclared is the edit that puts the configuration's value, or none, at a path.
func (c Change) PutDeclared(at value.Path) Edit {
	if declared := c.Config.At(at); declared.IsDeclared() {
		return Put(at, declared)
	}
	return Remove(at)
}

// Postpone is the edit that leaves a path to the plan made during apply. Whether
// an entry or key is there cannot be left open, so the whole attribute that
// holds it becomes unknown.
func (c Change) Postpone(at value.Path) Edit {
	for len(at) > 1 && (at.Last().Kind != value.Attr || !c.Next.At(at.Parent()).Exists()) {
		at = at.Parent()
	}
	return Put(at, value.Unknown())
}

// PostponeValue is postpone for a path that will be there either way, with
// Next's value or the live one. What the two agree on stays known.
func (c Change) PostponeValue(at value.Path) Edit {
	next, live := c.Next.At(at), c.State.At(at)
	if !next.Exists() || !live.Exists() {
		return c.Postpone(at)
	}
	return Put(at, value.Either(next, live))
}

// UndeclaredLast returns the entries of the list at a path, with those at its end
// that the configuration lacks in the state's order. Declared entries stay
// where they are, since Terraform marks sensitive values by position.
func (c Change) UndeclaredLast(at value.Path, entries []*value.Value) []*value.Value {
	config, first := c.Config.At(at), len(entries)
	for first > 0 && config.Get(entries[first-1].Key()) == nil {
		first--
	}
	return slices.Concat(entries[:first], value.InOrderOf(c.State.At(at).Parts(), entries[first:]))
}

// positional is the one attribute in these lists that upstream, where the
// configuration omits it, plans from the state's entry in the same position.
var positional = value.To("csi.0.read_only")

// Reordered is the edit that gives the list at a path its entries in another order.
func (c Change) Reordered(at value.Path, entries []*value.Value) Edit {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		state, declared := c.State.At(at).Get(entry.Key()), c.Config.At(at).Get(entry.Key())
		if state.Exists() && declared.Exists() && declared.At(positional).IsNull() {
			entries[i] = entry.With(positional, state.At(positional))
		}
	}
	return Put(at, c.Next.At(at).WithParts(entries))
}
