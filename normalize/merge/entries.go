package merge

import (
	"slices"

	"runshim/normalize/value"
)

// entries merges a keyed list: first which entries it has, and then what is in each.
func (m merger) entries(at value.Path) []Pick {
	ours, theirs := m.ours.Resource.At(at), m.theirs.Resource.At(at)
	if ours == nil {
		// We lack the block around the list, which their entries bring with them.
		var picks []Pick
		for _, entry := range theirs.Parts() {
			picks = append(picks, m.whole(at.Entry(entry.Key()))...)
		}
		return picks
	}
	if !ours.Exists() {
		return nil
	}
	merged, known := m.members(at)
	if !known || ours.HasUnknownKey() && m.dependsOnKeys(at) {
		return []Pick{{At: at, Owner: Undecided}}
	}
	var picks []Pick
	if !slices.Equal(merged, ours.Parts()) {
		picks = append(picks, Pick{At: at, Entries: merged})
	}
	for _, entry := range ours.Parts() {
		switch entryAt, twin := at.Entry(entry.Key()), theirs.Get(entry.Key()); {
		case twin != nil && !m.isOneSetting(entryAt):
			picks = append(picks, m.visit(entryAt)...)
		case twin == nil && ours.HasUnknownKey() && m.layout.RoleOf(entryAt) == value.Host:
			// Any of theirs may turn out to be its twin.
			for i := range entry.Parts() {
				if attr := entryAt.Join(entry.StepTo(i)); m.Reach(m.mode, attr) {
					picks = append(picks, Pick{At: attr, Owner: Undecided})
				}
			}
		}
	}
	return picks
}

// isOneSetting reports whether an entry that both sides have comes from one of them as it is.
func (m merger) isOneSetting(at value.Path) bool {
	return m.layout.RoleOf(at) == value.Whole && !m.Varies(at)
}

// dependsOnKeys reports whether the merged list depends on a key that is not known yet.
func (m merger) dependsOnKeys(at value.Path) bool {
	return slices.ContainsFunc(m.theirs.Resource.At(at).Parts(), func(entry *value.Value) bool {
		entryAt := at.Entry(entry.Key())
		return m.owns(entryAt) || m.layout.RoleOf(entryAt) != value.Host && m.Reach(m.mode, entryAt)
	}) || slices.ContainsFunc(m.ours.Resource.At(at).Parts(), func(entry *value.Value) bool {
		return value.IsUnknownKey(entry.Key()) && m.owner(at.Entry(entry.Key())) == Undecided
	})
}

// members returns the entries of the merged list: ours in their order, and then
// theirs. Known is false if that depends on an unknown value.
func (m merger) members(at value.Path) (merged []*value.Value, known bool) {
	ours, theirs := m.ours.Resource.At(at), m.theirs.Resource.At(at)
	twins, paired := value.Pair(theirs.Parts(), ours.Parts()), make([]bool, theirs.Len())
	for i, entry := range ours.Parts() {
		entryAt, twin := at.Entry(entry.Key()), theirs.Get(entry.Key())
		if twins[i] != value.Unpaired {
			twin, paired[twins[i]] = theirs.Parts()[twins[i]], true
		}
		if !value.IsUnknownKey(entry.Key()) && (twin == nil || m.isOneSetting(entryAt)) {
			switch m.owner(entryAt) {
			case Theirs:
				entry = twin
			case Undecided:
				if twin == nil || theirs.RepeatsKey() {
					return nil, false
				}
				entry = value.Either(entry, twin)
			}
		}
		if entry != nil {
			merged = append(merged, entry)
		}
	}
	for i, entry := range theirs.Parts() {
		if !paired[i] && m.owner(at.Entry(entry.Key())) == Theirs {
			merged = append(merged, entry)
		}
	}
	return merged, true
}
