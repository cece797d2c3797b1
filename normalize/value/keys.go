package value

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A key that starts with one of these is no name.
const (
	unnamedPrefix = "#"
	unknownPrefix = "?"
)

// UnnamedKey returns the key of the nth entry that has no name.
func UnnamedKey(n int) string { return unnamedPrefix + strconv.Itoa(n) }

// UnknownKey returns a key for the entry at a position, while its own is known only at apply.
func UnknownKey(position int) string { return unknownPrefix + strconv.Itoa(position) }

// NameInKey returns the name that a key was made from, or "".
func NameInKey(key string) string {
	if IsUnknownKey(key) || strings.HasPrefix(key, unnamedPrefix) {
		return ""
	}
	return key
}

// assignKeys gives freshly decoded entries their keys. One with no name goes by
// its position among those with none.
func assignKeys(attrs []string, entries []*Value) {
	unnamed := 0
	if attrs == nil {
		return
	}
	for i, entry := range entries {
		texts := make([]string, len(attrs))
		for j, attr := range attrs {
			texts[j] = entry.Get(attr).Text()
		}
		switch {
		case slices.ContainsFunc(attrs, func(attr string) bool { return !entry.Get(attr).IsKnown() }):
			entry.key = UnknownKey(i)
		case texts[0] == "":
			entry.key = UnnamedKey(unnamed)
			unnamed++
		default:
			entry.key = strings.Join(texts, ":")
		}
	}
}

// IsUnknownKey reports whether a key stands in for one that is known only at apply.
func IsUnknownKey(key string) bool { return strings.HasPrefix(key, unknownPrefix) }

// HasUnknownKey reports whether any entry's key is known only at apply.
func (v *Value) HasUnknownKey() bool {
	return slices.ContainsFunc(v.Parts(), func(entry *Value) bool { return IsUnknownKey(entry.key) })
}

// HasUnknownName reports whether any entry's name is known only at apply.
func (v *Value) HasUnknownName() bool {
	return slices.ContainsFunc(v.Parts(), func(entry *Value) bool { return !entry.Get("name").IsKnown() })
}

// RepeatsKey reports whether two entries share a key.
func (v *Value) RepeatsKey() bool {
	for i, entry := range v.Parts() {
		if v.Position(entry.key) != i {
			return true
		}
	}
	return false
}

// KeysOf returns, sorted, the keys that any of the maps has.
func KeysOf(maps ...*Value) []string {
	var keys []string
	for _, m := range maps {
		for _, entry := range m.Parts() {
			keys = append(keys, entry.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Unpaired is the twin of an entry that has none.
const Unpaired = -1

// Pair matches entries of the same key one to one, trying each test in turn and
// then, if there is none, the key alone. It returns, for each entry of next, a
// position in prior or Unpaired.
func Pair(prior, next []*Value, tests ...func(a, b *Value) bool) []int {
	return PairBy((*Value).Key, prior, next, tests...)
}

// PairBy is Pair with something else for the key.
func PairBy(key func(*Value) string, prior, next []*Value, tests ...func(a, b *Value) bool) []int {
	if len(tests) == 0 {
		tests = append(tests, Any)
	}
	free := make(map[string][]int, len(prior))
	for i, entry := range prior {
		free[key(entry)] = append(free[key(entry)], i)
	}
	twins := slices.Repeat([]int{Unpaired}, len(next))
	for _, alike := range tests {
		for i, entry := range next {
			if twins[i] != Unpaired {
				continue
			}
			candidates := free[key(entry)]
			if n := slices.IndexFunc(candidates, func(p int) bool { return alike(prior[p], entry) }); n >= 0 {
				twins[i] = candidates[n]
				free[key(entry)] = slices.Delete(candidates, n, n+1)
			}
		}
	}
	return twins
}

// Any is the test for Pair that every two entries pass.
func Any(_, _ *Value) bool { return true }

// InOrderOf returns entries sorted as their twins are in prior, with the others last.
func InOrderOf(prior, entries []*Value) []*Value {
	out := make([]*Value, len(entries))
	for i, from := range twinOrder(Pair(prior, entries)) {
		out[i] = entries[from]
	}
	return out
}

// InSlotsOf returns entries with each one at its twin's position in prior, as far
// as the list is still that long, and the others in the gaps. Terraform marks
// sensitive values by position, so this keeps the marks on them.
func InSlotsOf(prior, entries []*Value) []*Value {
	twins, slots := Pair(prior, entries), make([]*Value, len(entries))
	var rest []*Value
	for _, i := range twinOrder(twins) {
		if slot := twins[i]; slot != Unpaired && slot < len(slots) {
			slots[slot] = entries[i]
		} else {
			rest = append(rest, entries[i])
		}
	}
	for slot := range slots {
		if slots[slot] == nil {
			slots[slot], rest = rest[0], rest[1:]
		}
	}
	return slots
}

// twinOrder returns the positions of entries sorted by their twins' positions.
func twinOrder(twins []int) []int {
	order := make([]int, len(twins))
	for i := range order {
		order[i] = i
	}
	// As unsigned, Unpaired is the greatest.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uint(twins[a]), uint(twins[b])) })
	return order
}

// KeysInOrder returns the keys of a list's entries. One that repeats stands where it last does.
func KeysInOrder(list *Value) []string {
	var keys []string
	for i, entry := range list.Parts() {
		if list.Position(entry.key) == i {
			keys = append(keys, entry.key)
		}
	}
	return keys
}

// SameOrder reports whether the entries that two lists share are in the same order in both.
func SameOrder(a, b *Value) bool {
	shared := func(list, other *Value) []string {
		return slices.DeleteFunc(KeysInOrder(list), func(key string) bool { return other.Position(key) < 0 })
	}
	return slices.Equal(shared(a, b), shared(b, a))
}
