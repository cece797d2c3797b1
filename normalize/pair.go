package normalize

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

const unpaired = -1

// A likeness says whether two entries of the same name may be paired.
type likeness func(a, b cty.Value) bool

func sameName(_, _ cty.Value) bool { return true }
func samePath(a, b cty.Value) bool {
	return equivalent(attr(a, "mount_path"), attr(b, "mount_path"))
}

// pair matches entries of the same name one to one, trying each likeness in
// turn. It returns, for each entry of next, a position in prior or unpaired.
func pair(prior, next []cty.Value, passes ...likeness) []int {
	free := make(map[string][]int, len(prior))
	for i, entry := range prior {
		free[pairKey(entry)] = append(free[pairKey(entry)], i)
	}
	twins := slices.Repeat([]int{unpaired}, len(next))
	for _, alike := range passes {
		for i, entry := range next {
			if twins[i] != unpaired || !attr(entry, "name").IsKnown() {
				continue
			}
			key := pairKey(entry)
			if n := slices.IndexFunc(free[key], func(p int) bool { return alike(prior[p], entry) }); n >= 0 {
				twins[i] = free[key][n]
				free[key] = slices.Delete(free[key], n, n+1)
			}
		}
	}
	return twins
}

// pairKey is a block's name, or a set's plain element itself.
func pairKey(entry cty.Value) string { return cmp.Or(nameOf(entry), text(entry)) }

// inPriorSlots returns next with each paired entry at its prior position, as
// far as the list still has one, and the others in the gaps. Terraform marks
// sensitive values by position, so this keeps the marks on them.
func inPriorSlots(next []cty.Value, twins []int) []cty.Value {
	slots, filled := make([]cty.Value, len(next)), make([]bool, len(next))
	var rest []cty.Value
	for _, i := range priorOrder(twins) {
		if slot := twins[i]; slot != unpaired && slot < len(slots) {
			slots[slot], filled[slot] = next[i], true
		} else {
			rest = append(rest, next[i])
		}
	}
	for slot := range slots {
		if !filled[slot] {
			slots[slot], rest = rest[0], rest[1:]
		}
	}
	return slots
}

// priorOrder returns the positions of the entries sorted as their twins are,
// with the unpaired last.
func priorOrder(twins []int) []int {
	order := make([]int, len(twins))
	for i := range order {
		order[i] = i
	}
	// As unsigned, unpaired is the greatest.
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(uint(twins[a]), uint(twins[b])) })
	return order
}

// repeatsName reports whether two entries share a name.
func repeatsName(list []cty.Value) bool { return len(lastByName(list)) < len(list) }

// lastByName indexes entries as the server reads variables: the last one wins.
func lastByName(list []cty.Value) map[string]cty.Value {
	index := make(map[string]cty.Value, len(list))
	for _, entry := range list {
		index[nameOf(entry)] = entry
	}
	return index
}

// restoreOrder is the edit that puts a list that was read into the prior slots.
func restoreOrder(at cty.Path, prior, fresh cty.Value) []edit {
	list := items(fresh)
	if len(list) < 2 || !fresh.Type().IsListType() {
		return nil
	}
	return []edit{{at, cty.ListVal(inPriorSlots(list, pair(items(prior), list, samePath, sameName)))}}
}
