package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var volumeOrder = Rule{
	Name:    "volume-order",
	Summary: "Volumes and mounts that the server returns in another order",
	Doc: "Cloud Run returns the `cloudsql` volume and its mount last, so every plan swaps them. State keeps volumes " +
		"(matched by name) and mounts (by name and path) in the order that was planned. Where upstream alone already " +
		"stored `cloudsql` last, the plan leaves it there, provided that every other entry keeps its position.\n\n" +
		"Still shows: an edit, in that volume alone. An insertion or a move shifts the later entries unless you opt " +
		"in to [`order`](ignore.md#order), because Terraform marks sensitive values by position. If a volume " +
		"holds one, [configure `cloudsql` last](safety.md#2-nothing-is-printed-that-upstream-alone-would-keep-secret).",
	plan: []step{planCloudSQLLast},
	read: []step{readVolumeOrder},
}

const cloudSQL = "cloudsql"

func isCloudSQL(entry cty.Value) bool { return nameOf(entry) == cloudSQL }

func (c change) volumesAndMounts() []cty.Path {
	return append(c.shape.volumes(), c.inContainers("volume_mounts")...)
}

func readVolumeOrder(c change) []edit {
	var edits []edit
	for _, at := range c.volumesAndMounts() {
		edits = append(edits, restoreOrder(at, get(c.prior, at), get(c.next, at))...)
	}
	return edits
}

// planCloudSQLLast makes the server's own move. Any entry that it took to a
// position other than its prior one would be printed without its sensitive
// mark, so then the configuration's order stands.
func planCloudSQLLast(c change) []edit {
	var edits []edit
	for _, at := range c.volumesAndMounts() {
		prior, next := items(get(c.prior, at)), items(get(c.next, at))
		if len(prior) < 2 || len(next) < 2 || !isCloudSQL(prior[len(prior)-1]) || isCloudSQL(next[len(next)-1]) {
			continue
		}
		if hasUnknownName(next) {
			edits = append(edits, c.postpone(at))
			continue
		}
		var others, last []int
		for i, entry := range next {
			if isCloudSQL(entry) {
				last = append(last, i)
			} else {
				others = append(others, i)
			}
		}
		inPlace := len(others) < len(prior) && slices.EqualFunc(others, prior[:len(others)], func(i int, p cty.Value) bool {
			return nameOf(next[i]) == nameOf(p)
		})
		if inPlace && len(last) > 0 {
			edits = append(edits, c.reorder(at, prior, append(others, last...)))
		}
	}
	return edits
}

// positional is the one attribute in these lists that upstream, where the
// configuration omits it, plans from the prior entry in the same position.
var positional = path("csi.0.read_only")

// reorder is the edit that gives the list at a path the entries at the given
// positions.
func (c change) reorder(at cty.Path, prior []cty.Value, order []int) edit {
	next, config := items(get(c.next, at)), items(get(c.config, at))
	if inSchema(next[0].Type(), positional) {
		twins, declared := pair(prior, next, sameName), pair(config, next, sameName)
		for i, twin := range twins {
			if twin != unpaired && declared[i] != unpaired && get(config[declared[i]], positional).IsNull() {
				next[i] = put(next[i], edit{positional, get(prior[twin], positional)}, absent)
			}
		}
	}
	out := make([]cty.Value, len(order))
	for i, from := range order {
		out[i] = next[from]
	}
	return edit{at, cty.ListVal(out)}
}
