package keep

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// Order returns the step for the field "order". It moves entries away from their
// sensitive marks, which is why it is opt-in.
func Order(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.KeepsOrder(mode) {
			return nil
		}
		return inStateOrder(c)
	}
}

func inStateOrder(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	for _, at := range append(c.VolumesAndMounts(), c.InContainers("env")...) {
		state, next := c.Facing(at), c.Next.At(at)
		switch {
		case !next.Type().IsListType() || next.Len() < 2 || state.Len() == 0:
		case next.HasUnknownKey() || !at.Equal(c.Shape.Volumes()) && c.Undecided(at.Parent()):
			edits = append(edits, c.Postpone(at))
		default:
			edits = append(edits, Reordered(c, at, model.InOrderOf(state.Parts(), next.Parts())))
		}
	}
	return edits
}

// positional is the one attribute in these lists that upstream, where the
// configuration omits it, plans from the state's entry in the same position.
var positional = model.To("csi.0.read_only")

// Reordered is the edit that gives the list at a path its entries in another order.
func Reordered(c rule.Change, at model.Path, entries []*model.Value) rule.Edit {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		state, declared := c.State.At(at).Get(entry.Key()), c.Config.At(at).Get(entry.Key())
		if state.Exists() && declared.Exists() && declared.At(positional).IsNull() {
			entries[i] = entry.With(positional, state.At(positional), nil)
		}
	}
	return rule.Put(at, c.Next.At(at).WithParts(entries))
}
