package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// KeepOrder keeps a plan from showing a change of order that is not the user's to make.
func (l Selection) KeepOrder(d *cloudrun.Draft) {
	if len(l.Selected) == 0 || l.listsOrder(merge.Enforce) {
		return
	}
	for _, at := range slices.Concat([]value.Path{d.Shape.Containers(), d.Shape.Sandboxes()}, orderedLists(d.Change)) {
		if mode := d.Decisions.Claim(at).Mode; mode.HandsOver() {
			d.Edit(mode.String(), keepTheirOrder(d.Change, at, mode)...)
		}
	}
	// The field order moves entries away from their sensitive marks, which is why it is opt-in.
	if mode := l.orderKeptBy(); mode != merge.Unlisted {
		d.Edit(mode.String(), inStateOrder(d.Change, d.Shape.Sandboxes())...)
		d.Edit(mode.String(), inStateOrder(d.Change, orderedLists(d.Change)...)...)
	}
}

// keepTheirOrder is for a list that is wholly left to others, and whose entries the plan
// would only move. The move would print them without their sensitive marks.
func keepTheirOrder(c cloudrun.Change, at value.Path, mode merge.Mode) []cloudrun.Edit {
	state, next := c.Facing(at), c.Next.At(at)
	mayBeEdit := mode.NeedsRecord() && !value.SameOrder(c.Config.At(at), state)
	switch {
	case !next.Type().IsListType() || next.Len() < 2 || state.Len() < 2 || state != c.State.At(at) || mayBeEdit:
	case next.HasUnknownKey() || !next.IsWhollyKnown() && !value.SameOrder(state, next):
		return []cloudrun.Edit{c.Postpone(at)}
	case !value.SameOrder(state, next) && value.Same(state, next.WithParts(value.InOrderOf(state.Parts(), next.Parts()))):
		return []cloudrun.Edit{c.Keep(at)}
	}
	return nil
}

// KeepContainersInPlace is for a refresh of a resource whose containers are left to others.
// Terraform marks sensitive values by position, so state keeps each container where it
// was. An update sends them in their live order all the same.
func (l Selection) KeepContainersInPlace(read *cloudrun.Draft) {
	at := read.Shape.Containers()
	state, fresh := read.State.At(at), read.Next.At(at)
	if fresh.Len() < 2 || len(l.Selected) == 0 || l.listsOrder(merge.Enforce) {
		return
	}
	// Under allow, a move of the declared containers is a change to revert.
	if mode := scopesOf(read.Change, l.Selected).Claim(at).Mode; mode.HandsOver() && (mode != merge.Allow || value.SameOrder(state, fresh)) {
		read.Edit(mode.String(), cloudrun.Put(at, fresh.WithParts(value.InSlotsOf(state.Parts(), fresh.Parts()))))
	}
}

// listsOrder reports whether a list of a mode has the field order.
func (l Selection) listsOrder(mode merge.Mode) bool {
	return slices.ContainsFunc(l.Selected, func(list merge.List) bool {
		return list.Mode == mode && slices.Contains(list.Fields, cloudrun.Order) && !slices.Contains(list.Except, cloudrun.Order)
	})
}

// orderKeptBy returns the mode of the list that keeps the order, or Unlisted.
func (l Selection) orderKeptBy() merge.Mode {
	for _, mode := range slices.Backward(merge.Modes()) {
		if l.listsOrder(mode) && mode.HandsOver() && !l.listsOrder(merge.Enforce) {
			return mode
		}
	}
	return merge.Unlisted
}

// orderedLists returns the paths of the volumes, and of the mounts and variables of each container and sandbox.
func orderedLists(c cloudrun.Change) []value.Path {
	return append(c.VolumesAndMounts(), c.InContainersAndSandboxes("env")...)
}

func inStateOrder(c cloudrun.Change, lists ...value.Path) []cloudrun.Edit {
	var edits []cloudrun.Edit
	for _, at := range lists {
		state, next := c.Facing(at), c.Next.At(at)
		switch {
		case !next.Type().IsListType() || next.Len() < 2 || state.Len() == 0:
		case next.HasUnknownKey() || !at.Equal(c.Shape.Volumes()) && c.TwinIsOpen(at.Parent()):
			edits = append(edits, c.Postpone(at))
		default:
			edits = append(edits, c.Reordered(at, value.InOrderOf(state.Parts(), next.Parts())))
		}
	}
	return edits
}
