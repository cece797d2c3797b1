package cloudrun

import (
	"slices"

	"runshim/normalize/value"
)

// An Edit puts a value at a path of Next. A nil value removes what is there.
type Edit struct {
	At    value.Path
	Value *value.Value
	// Unsent says that the value only keeps the plan quiet. The update sends what
	// the configuration has there, which may be nothing, as upstream alone would.
	Unsent bool
}

// put is the edit that puts a value at a path.
func put(at value.Path, v *value.Value) Edit { return Edit{At: at, Value: v} }

// remove is the edit that empties a path.
func remove(at value.Path) Edit { return Edit{At: at} }

// unsent marks edits as ones that only keep the plan quiet.
func unsent(edits ...Edit) []Edit {
	for i := range edits {
		edits[i].Unsent = true
	}
	return edits
}

// keep is the edit that puts the live value at a path.
func (c Change) keep(at value.Path) Edit { return put(at, c.Live.At(at)) }

// putDeclared is the edit that puts the configuration's value, or none, at a path.
func (c Change) putDeclared(at value.Path) Edit {
	if declared := c.Config.At(at); declared.IsDeclared() {
		return put(at, declared)
	}
	return remove(at)
}

// asMarks takes the edits that keep a deploy tool's marks, and leaves those on the
// template unsent if the update goes back to a revision name that the configuration
// sets. The server takes a name again only with the template that it first had.
func (c Change) asMarks(edits []Edit) []Edit {
	at := c.Shape.Revision
	if name := c.Config.At(at); at == nil || name.IsEmpty() || !value.Same(name, c.Next.At(at)) || value.Same(name, c.Live.At(at)) {
		return edits
	}
	for i, e := range edits {
		edits[i].Unsent = e.At[0] == at[0]
	}
	return edits
}

// postpone is the edit that leaves a path to the plan made during apply. Whether
// an entry or key is there cannot be left open, so the whole attribute that
// holds it becomes unknown.
func (c Change) postpone(at value.Path) Edit {
	for len(at) > 1 && (at.Last().Kind != value.Attr || !c.Next.At(at.Parent()).Exists()) {
		at = at.Parent()
	}
	return put(at, value.Unknown())
}

// postponeValue is postpone for a path that will be there either way, with
// Next's value or the live one. What the two agree on stays known.
func (c Change) postponeValue(at value.Path) Edit {
	next, live := c.Next.At(at), c.Live.At(at)
	if !next.Exists() || !live.Exists() {
		return c.postpone(at)
	}
	return put(at, value.Either(next, live))
}

// omits reports whether the configuration leaves a path empty, and did not have
// it at the last write. What the user has deleted is a real change.
func (c Change) omits(at value.Path) bool {
	declared := c.Config.At(at)
	if at.Last().Kind == value.Key {
		return declared.IsNull() && !c.LastWrite.DeletedSince(at)
	}
	return declared.IsEmpty() && !c.LastWrite.DeletedSince(at)
}

// keepOmitted keeps the live value of each attribute that the configuration omits.
func (c Change) keepOmitted(paths ...value.Path) []Edit {
	var edits []Edit
	for _, at := range paths {
		if c.omits(at) && !value.Same(c.Live.At(at), c.Next.At(at)) {
			edits = append(edits, c.keep(at))
		}
	}
	return edits
}

// respellTexts returns the step that keeps the state's spelling of each text that
// means the same. It serves for both Plan and Read.
func respellTexts(same func(c Change, at value.Path, state, next string) bool) []Step {
	return []Step{func(c Change) []Edit {
		var edits []Edit
		for d := range value.ChangedTexts(c.State, c.Next) {
			if same(c, d.At, d.State.Text(), d.Next.Text()) {
				edits = append(edits, put(d.At, d.State))
			}
		}
		return edits
	}}
}

// undeclaredLast returns the entries of the list at a path, with those at its end
// that the configuration lacks in the state's order. Declared entries stay
// where they are, since Terraform marks sensitive values by position.
func (c Change) undeclaredLast(at value.Path, entries []*value.Value) []*value.Value {
	config, first := c.Config.At(at), len(entries)
	for first > 0 && config.Get(entries[first-1].Key()) == nil {
		first--
	}
	return slices.Concat(entries[:first], value.InOrderOf(c.State.At(at).Parts(), entries[first:]))
}
