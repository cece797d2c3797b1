package cloudrun

import (
	"slices"

	"runshim/normalize/value"
)

// A Request is an update on its way to upstream. Its State is the live object, its
// Upstream the plan, and its Next what is sent.
type Request struct {
	Draft
	// Prior is the prior state that upstream is given.
	Prior *value.Value
	// base is the state that the plan was made from.
	base *value.Value
}

// Edit makes the edits of a rule.
func (r *Request) Edit(rule string, edits ...Edit) {
	for _, e := range edits {
		if r.edit(e) {
			r.hit(rule, e.At)
		}
	}
}

// Unsend takes out what only kept the plan quiet. Where others have since set a value of
// their own, that stays, unless the plan shows a removal.
func (r *Request) Unsend(paths []UnsentPath) {
	for _, unsent := range paths {
		e := Remove(unsent.At)
		if unsent.Send == SendDeclared {
			e = r.PutDeclared(unsent.At)
		}
		isRemoval := r.Upstream.At(e.At).IsEmpty() && !r.base.At(e.At).IsEmpty()
		if e.Send = unsent.Send; isRemoval || value.Same(r.base.At(e.At), r.State.At(e.At)) {
			r.Edit(unsent.Rule, e)
		}
	}
}

// InsistOnWrite is for a plan whose every change is a removal that has been taken out of
// Prior too. Upstream writes nothing if it sees no difference, so Prior also loses an
// image, which upstream then takes from what is sent.
func (r *Request) InsistOnWrite() {
	differ := func(a, b *value.Value) bool {
		return slices.ContainsFunc(r.Shape.ChangedSettings(a, b), func(at value.Path) bool { return !IsLocal(at) })
	}
	if r.Prior != r.State && !differ(r.Prior, r.Next) && differ(r.base, r.Upstream) {
		r.Prior = r.Prior.With(r.Shape.Containers().To("0.image"), nil)
	}
}

// Origins returns, for each container that is sent, its position in the live object, or value.Unpaired.
func (r *Request) Origins() []int {
	return value.Pair(r.Shape.ContainersOf(r.State).Parts(), r.Shape.ContainersOf(r.Next).Parts())
}

// edit makes an edit, and reports whether it made a difference.
func (r *Request) edit(e Edit) bool {
	before, prior := r.Next, r.Prior
	if r.put(e); e.Value.IsEmpty() {
		r.leaveOut(e, before)
	}
	return r.Next != before || r.Prior != prior
}

// leaveOut makes sure that upstream does not send what was just emptied. It fills
// an empty computed attribute from the same position in the prior state, so that
// is emptied too.
func (r *Request) leaveOut(e Edit, before *value.Value) {
	at := e.At
	for up := at; len(up) > 0; up = up.Parent() {
		// A block that is left blank goes too, if it means nothing or was only there for this value.
		needless := Layout.RoleOf(up) == value.Group || e.Send == SendDeclared && up.Last().Kind == value.Index
		if needless && r.Next.At(up).IsBlank() && !before.At(up).IsBlank() && !r.Config.At(up).Exists() {
			r.Next, at = r.Next.With(up, nil), up
		}
	}
	if at.Last().Kind == value.Index || at.Last().Kind == value.Entry {
		at = at.Parent()
	}
	positions := r.Next.ByPosition(at)
	if len(positions) == len(at) && r.Next.At(at).IsEmpty() && !r.Prior.At(positions).IsEmpty() {
		r.Prior = r.Prior.With(positions, nil)
	}
}
