package ignorechanges

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// An edit gives a path another value. No path leads into a set or a map.
type edit struct {
	path  cty.Path
	value cty.Value
}

// edited returns a value with the edits made in order. It must have their paths.
// Each block and list on the way is copied once, however many edits lead into it.
func edited(v cty.Value, edits []edit) cty.Value {
	inAttribute, inEntry := map[string][]edit{}, map[int][]edit{}
	for _, e := range edits {
		if len(e.path) == 0 {
			v = e.value
			clear(inAttribute)
			clear(inEntry)
			continue
		}
		below := edit{e.path[1:], e.value}
		switch step := e.path[0].(type) {
		case cty.GetAttrStep:
			inAttribute[step.Name] = append(inAttribute[step.Name], below)
		case cty.IndexStep:
			inEntry[position(step)] = append(inEntry[position(step)], below)
		}
	}
	switch {
	case len(inAttribute) > 0:
		attributes := v.AsValueMap()
		for name, below := range inAttribute {
			attributes[name] = edited(attributes[name], below)
		}
		return cty.ObjectVal(attributes)
	case len(inEntry) > 0:
		entries := v.AsValueSlice()
		for i, below := range inEntry {
			entries[i] = edited(entries[i], below)
		}
		return cty.ListVal(entries)
	}
	return v
}

// A keeper finds the edits that put the prior value at each selected path of
// another value.
type keeper struct {
	schema Schema
	// withCopies also keeps a selected key in the copies of its map.
	withCopies bool
}

// keep follows ignore_changes in what it leaves alone: a path that either value
// lacks, and a map that is known only at apply. A block with an exception inside
// counts as each of its parts, listed one by one.
func (k keeper) keep(s selection, at cty.Path, prior, next cty.Value) []edit {
	ty := next.Type()
	switch {
	case s.isEmpty(), ty.IsMapType() && !next.IsKnown():
		return nil
	case s.isWhole():
		return editTo(at, next, prior)
	case ty.IsMapType():
		return editTo(at, next, withKeysOf(s, prior, next))
	case !next.IsKnown() || next.IsNull() || prior.IsNull():
		return nil
	case ty.IsObjectType():
		return k.keepAttributes(s, at, prior, next)
	}
	var edits []edit
	for i := range min(prior.LengthInt(), next.LengthInt()) {
		index := cty.NumberIntVal(int64(i))
		edits = append(edits, k.keep(s.entry(i), at.Index(index), prior.Index(index), next.Index(index))...)
	}
	return edits
}

func (k keeper) keepAttributes(s selection, at cty.Path, prior, next cty.Value) []edit {
	var edits []edit
	for name := range next.Type().AttributeTypes() {
		below := s.attribute(name)
		if below.isEmpty() {
			continue
		}
		if k.schema.isOutput(at.GetAttr(name)) {
			// An output may follow from a change that is not ignored.
			below = s.spelledOut().attribute(name)
		}
		edits = append(edits, k.keep(below, at.GetAttr(name), prior.GetAttr(name), next.GetAttr(name))...)
	}
	if !k.withCopies {
		return edits
	}
	for name := range copies {
		for _, output := range copiesOf(next.Type(), name) {
			own, copied := entriesOf(prior.GetAttr(name)), prior.GetAttr(output)
			if copied.IsNull() && len(own) > 0 {
				continue // The state is older than the copies, which upstream now fills.
			}
			// A copy that is also listed by its own name has an edit already.
			current := next.GetAttr(output)
			if i := slices.IndexFunc(edits, func(e edit) bool { return e.path.Equals(at.GetAttr(output)) }); i >= 0 {
				current = edits[i].value
			}
			edits = append(edits, k.keep(s.inCopyOf(name, maps.Keys(own)), at.GetAttr(output), copied, current)...)
		}
	}
	return edits
}

func editTo(at cty.Path, from, to cty.Value) []edit {
	if from.RawEquals(to) {
		return nil
	}
	return []edit{{at, to}}
}

// withKeysOf returns the next map with the prior one's selected keys in place of its own.
func withKeysOf(s selection, prior, next cty.Value) cty.Value {
	entries := entriesOf(next)
	maps.DeleteFunc(entries, func(key string, _ cty.Value) bool { return s.key(key).isWhole() })
	for key, value := range entriesOf(prior) {
		if s.key(key).isWhole() {
			entries[key] = value
		}
	}
	switch {
	case len(entries) > 0:
		return cty.MapVal(entries)
	case next.IsNull():
		return next
	}
	return cty.MapValEmpty(next.Type().ElementType())
}

// entriesOf returns a new Go map, which is empty for a null or unknown value.
func entriesOf(m cty.Value) map[string]cty.Value {
	if !m.IsKnown() || m.IsNull() || m.LengthInt() == 0 {
		return map[string]cty.Value{}
	}
	return m.AsValueMap()
}
