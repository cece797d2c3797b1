package keep

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// entries merges a list of containers, variables, volumes or mounts: first which
// entries it has, and then what is in each.
func (m merger) entries(at model.Path) []rule.Edit {
	next := m.Next.At(at)
	if !next.Exists() {
		return nil
	}
	if next.HasUnknownKey() && m.dependsOnKeys(at) {
		return []rule.Edit{m.Postpone(at)}
	}
	merged, open := m.members(at)
	if open {
		return []rule.Edit{m.Postpone(at)}
	}
	var edits []rule.Edit
	if !slices.Equal(merged, next.Parts()) {
		edits = append(edits, rule.Put(at, next.WithParts(merged)))
	}
	for _, entry := range next.Parts() {
		switch entryAt := at.Entry(entry.Key()); {
		case at.Attribute() == "containers" && m.Undecided(entryAt):
			edits = append(edits, m.postponeListed(entryAt)...)
		case m.Live.At(entryAt) != nil && !m.isTakenWhole(entryAt) && m.Owners.Reaches(m.mode, entryAt):
			edits = append(edits, m.block(entryAt)...)
		}
	}
	return edits
}

// isTakenWhole reports whether an entry that both sides have comes from one of them as it is.
func (m merger) isTakenWhole(at model.Path) bool { return at.IsVariable() && !m.Owners.Varies(at) }

// dependsOnKeys reports whether the merge needs to know the key of every entry.
func (m merger) dependsOnKeys(at model.Path) bool {
	isContainers := at.Attribute() == "containers"
	for _, entry := range m.Live.At(at).Parts() {
		if entryAt := at.Entry(entry.Key()); m.owns(entryAt) || !isContainers && m.Owners.Reaches(m.mode, entryAt) {
			return true
		}
	}
	// An entry that is not live may turn out to be one that stays away.
	return slices.ContainsFunc(m.Next.At(at).Parts(), func(entry *model.Value) bool {
		claim := m.Owners.Claim(at.Entry(entry.Key()))
		return claim.Mode == m.mode && (m.mode == owner.Share && m.Memory.Record() != nil || m.mode == owner.Ignore && !claim.Creates)
	})
}

// postponeListed leaves open what lists own in a container whose twin is not known.
func (m merger) postponeListed(container model.Path) []rule.Edit {
	var edits []rule.Edit
	attrs := m.Next.At(container)
	for i := range attrs.Parts() {
		if at := container.Join(attrs.StepTo(i)); m.Owners.Reaches(m.mode, at) {
			edits = append(edits, m.Postpone(at))
		}
	}
	return edits
}

// members returns the entries that the merged list has, or says that this depends
// on an unknown value. A declared entry stays in its position, where its
// sensitive mark is, and the others go last.
func (m merger) members(at model.Path) (merged []*model.Value, open bool) {
	live, next := m.Live.At(at), m.Next.At(at)
	twins, taken := model.Pair(live.Parts(), next.Parts()), make([]bool, live.Len())
	removed := false
	for i, entry := range next.Parts() {
		entryAt, twin := at.Entry(entry.Key()), live.Get(entry.Key())
		if twins[i] != model.Unpaired {
			twin, taken[twins[i]] = live.Parts()[twins[i]], true
		}
		if !model.IsUnknownKey(entry.Key()) && (twin == nil || m.isTakenWhole(entryAt)) {
			switch m.verdict(entryAt) {
			case asLive:
				entry = twin
			case asDeclared:
				entry = m.Config.At(entryAt)
			case undecided:
				if twin == nil || live.RepeatsKey() {
					return nil, true
				}
				entry = m.PostponeValue(entryAt).Value
			}
		}
		if removed = removed || !entry.Exists(); entry.Exists() {
			merged = append(merged, entry)
		}
	}
	for i, entry := range live.Parts() {
		if !taken[i] && m.verdict(at.Entry(entry.Key())) == asLive {
			merged = append(merged, entry)
		}
	}
	merged = m.UndeclaredLast(at, merged)
	// Only a plan is printed, and it is made while Live is State.
	if removed && next.Type().IsListType() && m.Live == m.State && !m.Owners.KeepsOrder(owner.Ignore) {
		return m.atTheirMarks(at, merged)
	}
	return merged, false
}

// atTheirMarks closes the gap that a removed entry leaves in a list. An entry that
// moves loses its sensitive mark, so only one that is unchanged may. Otherwise
// the plan shows the removed entry as added, though the update will not add it.
func (m merger) atTheirMarks(at model.Path, merged []*model.Value) (placed []*model.Value, open bool) {
	state, next := m.State.At(at), m.Next.At(at)
	if inOrder := model.InOrderOf(state.Parts(), merged); model.Same(state, state.WithParts(inOrder)) {
		return inOrder, false
	}
	if !next.IsWhollyKnown() {
		return nil, true
	}
	placed = model.InSlotsOf(next.Parts(), merged)
	for i, entry := range placed {
		entryAt := at.Entry(entry.Key())
		unchanged := model.Same(entry, state.Get(entry.Key())) || m.decide(entryAt, m.Owners.Claim(entryAt)) == asLive
		if was := next.Position(entry.Key()); was >= 0 && was != i && !unchanged {
			gone := slices.DeleteFunc(slices.Clone(next.Parts()), func(e *model.Value) bool { return next.WithParts(merged).Get(e.Key()) != nil })
			return model.InSlotsOf(next.Parts(), append(gone, merged...)), false
		}
	}
	return placed, false
}
