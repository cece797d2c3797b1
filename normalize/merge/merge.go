package merge

import (
	"slices"

	"runshim/normalize/value"
)

// A Side is a resource in a merge. Settings is the part of it that a request can set.
type Side struct{ Resource, Settings *value.Value }

// A Pick is one place where the merged resource differs from our side. If its Owner
// is Theirs, the path takes their value. If it is Undecided, the path is unknown until
// apply. If it is Ours, the path is that of a keyed list, which gets these Entries.
type Pick struct {
	At      value.Path
	Owner   Owner
	Entries []*value.Value
}

// Merge returns the picks that carry out the decisions on the paths of one mode.
// Ours is upstream's plan, and theirs is the state.
func (d Decisions) Merge(layout value.Layout, mode Mode, ours, theirs Side) []Pick {
	return merger{d, layout, mode, ours, theirs}.block(nil)
}

type merger struct {
	Decisions
	layout       value.Layout
	mode         Mode
	ours, theirs Side
}

func (m merger) owns(at value.Path) bool    { return m.Claim(at).Mode == m.mode }
func (m merger) ownsAll(at value.Path) bool { return m.owns(at) && !m.Varies(at) }

// owner is Owner for this merger's mode. The paths of another mode have a merge of their own.
func (m merger) owner(at value.Path) Owner {
	if !m.owns(at) {
		return Ours
	}
	return m.Owner(at)
}

// whole takes all that is at a path from its owner.
func (m merger) whole(at value.Path) []Pick {
	if owner := m.owner(at); owner != Ours {
		return []Pick{{At: at, Owner: owner}}
	}
	return nil
}

func (m merger) visit(at value.Path) []Pick {
	if !m.Reach(m.mode, at) {
		return nil
	}
	ours, theirs := m.ours.Settings.At(at), m.theirs.Settings.At(at)
	ty, _ := m.ours.Resource.TypeAt(at)
	block := m.layout[at.Attribute()]
	switch {
	case value.Identical(ours, theirs):
		return nil
	case m.exceptions[keyOf(at)].Whole:
		return m.whole(at)
	case ty.IsObjectType():
		return m.block(at)
	case ty.IsMapType():
		return m.parts(at, ours, theirs)
	case value.HoldsBlocks(ty) && block.Key != nil:
		return m.entries(at)
	case value.HoldsBlocks(ty):
		// Several blocks with no keys have nothing to pair them by.
		if (block.Role == value.Sum || max(ours.Len(), theirs.Len()) > 1 || !ours.IsKnown()) && m.ownsAll(at) {
			return m.whole(at)
		}
		return m.parts(at, ours, theirs)
	case ty.IsListType() && m.Varies(at) && (ours.Len() == theirs.Len() || !m.owns(at)):
		// A list names single texts of this one. Those that only one side has stay as they are.
		return m.parts(at, slices.MinFunc([]*value.Value{ours, theirs}, func(a, b *value.Value) int { return a.Len() - b.Len() }))
	}
	return m.whole(at)
}

// parts visits each part that any of the values at a path has.
func (m merger) parts(at value.Path, values ...*value.Value) []Pick {
	if !m.ours.Settings.At(at).IsKnown() {
		return nil
	}
	var picks []Pick
	seen := map[value.Step]bool{}
	for _, v := range values {
		for i := range v.Parts() {
			if step := v.StepTo(i); !seen[step] {
				seen[step] = true
				picks = append(picks, m.visit(at.Join(step))...)
			}
		}
	}
	return picks
}

func (m merger) block(at value.Path) []Pick {
	ours, theirs, role := m.ours.Settings.At(at), m.theirs.Settings.At(at), m.layout.RoleOf(at)
	switch {
	case !ours.IsKnown():
		return nil
	case ours.Exists() && theirs.Exists():
		if role != value.Choice || !m.mode.NeedsRecord() || !m.ownsAll(at) {
			break
		}
		if !ours.IsWhollyKnown() {
			return []Pick{{At: at, Owner: Undecided}}
		}
		if hasPartNotIn(ours, theirs) && hasPartNotIn(theirs, ours) {
			return m.whole(at)
		}
	case m.ownsAll(at) && (role != value.Group || !m.mode.NeedsRecord() && ours.Exists()):
		return m.whole(at)
	case role != value.Group && role != value.Loose && m.owner(at) != Theirs:
		// A listed part cannot stand alone, and does not bring its block back.
		return nil
	}
	return m.parts(at, ours, theirs)
}

func hasPartNotIn(block, other *value.Value) bool {
	return slices.ContainsFunc(block.Parts(), func(part *value.Value) bool { return !part.IsEmpty() && other.Get(part.Key()).IsEmpty() })
}
