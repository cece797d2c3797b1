package rule

import (
	"slices"

	"runshim/normalize/model"
)

// An Edit puts a value at a path of Next. A nil value removes what is there.
type Edit struct {
	At    model.Path
	Value *model.Value
	// Unsent says that the value only keeps the plan quiet. The update sends what
	// the configuration has there, which may be nothing, as upstream alone would.
	Unsent bool
}

// Put is the edit that puts a value at a path.
func Put(at model.Path, value *model.Value) Edit { return Edit{At: at, Value: value} }

// Remove is the edit that empties a path.
func Remove(at model.Path) Edit { return Edit{At: at} }

// Unsent marks edits as ones that only keep the plan quiet.
func Unsent(edits ...Edit) []Edit {
	for i := range edits {
		edits[i].Unsent = true
	}
	return edits
}

// Keep is the edit that puts the live value at a path.
func (c Change) Keep(at model.Path) Edit { return Put(at, c.Live.At(at)) }

// Declare is the edit that puts the configuration's value, or none, at a path.
func (c Change) Declare(at model.Path) Edit {
	if declared := c.Config.At(at); model.IsDeclared(declared) {
		return Put(at, declared)
	}
	return Remove(at)
}

// Marks is for the edits that keep what a deploy tool left. A configured revision
// name may have been used before, and the server takes it again only with the
// same template. So beside such a name, marks on the template are not sent.
func (c Change) Marks(edits []Edit) []Edit {
	at := c.Shape.Revision
	if name := c.Config.At(at); at == nil || name.IsEmpty() || !model.Same(name, c.Next.At(at)) || model.Same(name, c.Live.At(at)) {
		return edits
	}
	for i, e := range edits {
		edits[i].Unsent = e.At[0] == at[0]
	}
	return edits
}

// Postpone is the edit that leaves a path to the plan made during apply. Whether
// an entry or key is there cannot be left open, so the whole attribute that
// holds it becomes unknown.
func (c Change) Postpone(at model.Path) Edit {
	for len(at) > 1 && (at.Last().Kind != model.Attr || !c.Next.At(at.Parent()).Exists()) {
		at = at.Parent()
	}
	return Put(at, model.Unknown())
}

// PostponeValue is Postpone for a path that will be there either way, with
// Next's value or the live one. What the two agree on stays known.
func (c Change) PostponeValue(at model.Path) Edit {
	next, live := c.Next.At(at), c.Live.At(at)
	if !next.Exists() || !live.Exists() {
		return c.Postpone(at)
	}
	if !next.Type().IsObjectType() {
		return Put(at, model.Unknown())
	}
	return Put(at, next.Map(func(attr *model.Value) *model.Value {
		if model.Same(attr, live.Get(attr.Key())) {
			return attr
		}
		return model.Unknown()
	}))
}

// Omits reports whether the configuration leaves a path empty, and did not have
// it at the last write. What the user has deleted is a real change.
func (c Change) Omits(at model.Path) bool {
	declared := c.Config.At(at)
	if at.Last().Kind == model.Key {
		return declared.IsNull() && !c.Memory.Deleted(at)
	}
	return declared.IsEmpty() && !c.Memory.Deleted(at)
}

// KeepOmitted keeps the live value of each attribute that the configuration omits.
func (c Change) KeepOmitted(paths ...model.Path) []Edit {
	var edits []Edit
	for _, at := range paths {
		if c.Omits(at) && !model.Same(c.Live.At(at), c.Next.At(at)) {
			edits = append(edits, c.Keep(at))
		}
	}
	return edits
}

// Respell returns the step that keeps the state's spelling of each text that
// means the same. It serves for both Plan and Read.
func Respell(same func(c Change, at model.Path, state, next string) bool) []Step {
	return []Step{func(c Change) []Edit {
		var edits []Edit
		for d := range model.ChangedTexts(c.State, c.Next) {
			if same(c, d.At, d.State.Text(), d.Next.Text()) {
				edits = append(edits, Put(d.At, d.State))
			}
		}
		return edits
	}}
}

// UndeclaredLast returns the entries of the list at a path, with those at its end
// that the configuration lacks in the state's order. Declared entries stay
// where they are, since Terraform marks sensitive values by position.
func (c Change) UndeclaredLast(at model.Path, entries []*model.Value) []*model.Value {
	config, first := c.Config.At(at), len(entries)
	for first > 0 && config.Get(entries[first-1].Key()) == nil {
		first--
	}
	return slices.Concat(entries[:first], model.InOrderOf(c.State.At(at).Parts(), entries[first:]))
}
