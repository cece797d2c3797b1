package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// KeepOrder is for the field "order". It moves entries away from their sensitive marks,
// which is why it is opt-in.
func (l Selection) KeepOrder(d *cloudrun.Draft) {
	if mode := l.orderKeptBy(); mode != merge.Unlisted {
		d.Edit(mode.String(), inStateOrder(d.Change)...)
	}
}

// orderKeptBy returns the greatest mode of a list that has the field order, or Unlisted.
func (l Selection) orderKeptBy() merge.Mode {
	mode := merge.Unlisted
	for _, list := range l.Selected {
		if list.Mode.HandsOver() && slices.Contains(list.Fields, cloudrun.Order) && !slices.Contains(list.Except, cloudrun.Order) {
			mode = max(mode, list.Mode)
		}
	}
	return mode
}

func inStateOrder(c cloudrun.Change) []cloudrun.Edit {
	var edits []cloudrun.Edit
	for _, at := range append(c.VolumesAndMounts(), c.InContainers("env")...) {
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
