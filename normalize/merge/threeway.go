package merge

import (
	"cmp"
	"slices"

	"runshim/normalize/value"
)

// A ThreeWay makes a plan's changes to an object that others have changed since the
// plan was made. It knows of no list: whatever the plan shows unchanged gets its live
// value, and where both have changed one setting, the plan wins.
type ThreeWay struct {
	Layout value.Layout
	// IsOutput reports whether only the server sets an attribute. It stays as planned.
	IsOutput func(at value.Path) bool
}

// Merge returns the live object with the changes from state to planned. The entries of
// keyed lists must have the same keys in all three.
func (t ThreeWay) Merge(state, planned, live *value.Value) *value.Value {
	return t.merge(nil, versions{state, planned, live})
}

// versions holds what each of the three has at one path.
type versions struct{ state, planned, live *value.Value }

func (v versions) step(step value.Step) versions {
	return versions{v.state.Step(step), v.planned.Step(step), v.live.Step(step)}
}

// whole merges what cannot be taken apart.
func (v versions) whole() *value.Value {
	if value.Same(v.state, v.planned) {
		return v.live
	}
	return v.planned
}

func (t ThreeWay) merge(at value.Path, v versions) *value.Value {
	if value.Same(v.state, v.live) || !v.planned.IsKnown() || t.IsOutput(at) {
		return v.planned
	}
	block := t.Layout[at.Attribute()]
	switch ty := cmp.Or(v.planned, v.live).Type(); {
	case ty.IsObjectType():
		return t.block(at, v)
	case ty.IsMapType():
		return v.withParts(mergeKeys(v))
	case value.HoldsBlocks(ty) && block.Key != nil:
		return v.withParts(t.entries(at, v))
	case value.HoldsBlocks(ty) && block.Role != value.Sum && max(v.state.Len(), v.planned.Len(), v.live.Len()) == 1:
		only := value.Step{Kind: value.Index}
		return v.withParts([]*value.Value{t.merge(at.Join(only), v.step(only))})
	}
	return v.whole()
}

// withParts returns the map or list with those of the parts that exist.
func (v versions) withParts(parts []*value.Value) *value.Value {
	parts = slices.DeleteFunc(parts, func(part *value.Value) bool { return part == nil })
	if slices.Equal(parts, v.planned.Parts()) {
		return v.planned
	}
	return cmp.Or(v.planned, v.live).WithParts(parts)
}

// mergeKeys merges a map. A key with an empty value is not the same as no key.
func mergeKeys(v versions) []*value.Value {
	var entries []*value.Value
	for _, key := range value.KeysOf(v.planned, v.live) {
		entry := v.step(value.Step{Kind: value.Key, Name: key})
		if value.Identical(entry.state, entry.planned) {
			entries = append(entries, entry.live)
		} else {
			entries = append(entries, entry.planned)
		}
	}
	return entries
}

func (t ThreeWay) block(at value.Path, v versions) *value.Value {
	role := t.Layout.RoleOf(at)
	allHaveIt := v.state.Exists() && v.planned.Exists() && v.live.Exists()
	partsStandAlone := (role == value.Group || role == value.Loose) && !value.Same(v.state, v.planned)
	if role == value.Whole || !allHaveIt && !partsStandAlone {
		return v.whole()
	}
	merged := cmp.Or(v.planned, v.live).Map(func(attr *value.Value) *value.Value {
		step := value.Step{Kind: value.Attr, Name: attr.Key()}
		return t.merge(at.Join(step), v.step(step))
	})
	switch {
	case v.planned == nil && merged.IsBlank():
		return nil
	case role == value.Choice:
		return withOneAlternative(t.Layout[at.Attribute()], merged, v)
	}
	return merged
}

// withOneAlternative is for a block in which the plan sets or edits one alternative,
// while others have changed to another. The plan's stays.
func withOneAlternative(block value.Block, merged *value.Value, v versions) *value.Value {
	isOnlyIn := func(part, one, other *value.Value) bool {
		return block.IsAlternative(part) && !part.IsEmpty() && !one.Get(part.Key()).IsEmpty() && other.Get(part.Key()).IsEmpty()
	}
	if !slices.ContainsFunc(merged.Parts(), func(part *value.Value) bool { return isOnlyIn(part, v.planned, v.live) }) {
		return merged
	}
	return merged.Map(func(part *value.Value) *value.Value {
		if isOnlyIn(part, v.live, v.planned) {
			return v.planned.Get(part.Key())
		}
		return part
	})
}

// entries merges a keyed list. Entries that share a key are one setting.
func (t ThreeWay) entries(at value.Path, v versions) []*value.Value {
	state, planned, live := byKey(v.state), byKey(v.planned), byKey(v.live)
	var entries []*value.Value
	for _, key := range mergedOrder(v) {
		switch step := (value.Step{Kind: value.Entry, Name: key}); {
		case max(len(state[key]), len(planned[key]), len(live[key])) == 1:
			entries = append(entries, t.merge(at.Join(step), v.step(step)))
		case slices.EqualFunc(state[key], planned[key], value.Same):
			entries = append(entries, live[key]...)
		default:
			entries = append(entries, planned[key]...)
		}
	}
	return entries
}

func byKey(list *value.Value) map[string][]*value.Value {
	entries := map[string][]*value.Value{}
	for _, entry := range list.Parts() {
		entries[entry.Key()] = append(entries[entry.Key()], entry)
	}
	return entries
}

// mergedOrder returns the keys of the planned and the live entries. They are in the live
// order unless the plan moves one. Any other comes after the one before it on its own side.
func mergedOrder(v versions) []string {
	leading, other := v.live, v.planned
	if !value.SameOrder(v.state, v.planned) {
		leading, other = other, leading
	}
	order, next := value.KeysInOrder(leading), 0
	for _, key := range value.KeysInOrder(other) {
		if leading.Position(key) >= 0 {
			next = slices.Index(order, key) + 1
			continue
		}
		order = slices.Insert(order, next, key)
		next++
	}
	return order
}
