package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// keepOrder returns the step for the field "order". It moves entries away from their
// sensitive marks, which is why it is opt-in.
func keepOrder(mode merge.Mode) Step {
	return func(c Change) []Edit {
		if !mode.HandsOver() || !c.lists.keepsOrder(mode) {
			return nil
		}
		return inStateOrder(c)
	}
}

func inStateOrder(c Change) []Edit {
	var edits []Edit
	for _, at := range append(c.VolumesAndMounts(), c.InContainers("env")...) {
		state, next := c.facing(at), c.Next.At(at)
		switch {
		case !next.Type().IsListType() || next.Len() < 2 || state.Len() == 0:
		case next.HasUnknownKey() || !at.Equal(c.Shape.Volumes()) && c.twinIsOpen(at.Parent()):
			edits = append(edits, c.postpone(at))
		default:
			edits = append(edits, reordered(c, at, value.InOrderOf(state.Parts(), next.Parts())))
		}
	}
	return edits
}

// positional is the one attribute in these lists that upstream, where the
// configuration omits it, plans from the state's entry in the same position.
var positional = value.To("csi.0.read_only")

// reordered is the edit that gives the list at a path its entries in another order.
func reordered(c Change, at value.Path, entries []*value.Value) Edit {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		state, declared := c.State.At(at).Get(entry.Key()), c.Config.At(at).Get(entry.Key())
		if state.Exists() && declared.Exists() && declared.At(positional).IsNull() {
			entries[i] = entry.With(positional, state.At(positional))
		}
	}
	return put(at, c.Next.At(at).WithParts(entries))
}
