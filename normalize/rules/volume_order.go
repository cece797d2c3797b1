package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var volumeOrder = Rule{
	Name:    "volume-order",
	Summary: "Volumes and mounts that the server returns in another order",
	Doc: "Cloud Run returns the `cloudsql` volume and its mount last, so every plan swaps them. State keeps volumes " +
		"(matched by name) and mounts (by name and path) in the order that was planned. Where upstream alone already " +
		"stored `cloudsql` last, the plan leaves it there, provided that every other entry keeps its position.\n\n" +
		"Still shows: an edit, in that volume alone. An insertion or a move shifts the later entries unless you opt " +
		"in to [`order`](lists.md#order), because Terraform marks sensitive values by position. If a volume " +
		"holds one, [configure `cloudsql` last](safety.md#2-nothing-is-printed-that-upstream-alone-would-keep-secret).",
	Phase: BeforeLists,
	Plan:  []Step{planCloudSQLLast},
	Read:  []Step{func(c Change) []Edit { return inStateSlots(c, c.VolumesAndMounts()) }},
	Examples: []Example{
		{In: Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "web" }]`},
		{In: Container, State: `volume_mounts = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volume_mounts = [{ name = "cloudsql" }, { name = "web" }]`},
		{In: Spec, State: `volumes = [{ name = "a" }, { name = "b" }]`, Read: `volumes = [{ name = "b" }, { name = "a" }]`, Config: `volumes = [{ name = "a" }, { name = "b" }]`},
		{In: Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = unknown }]`, Want: `volumes = unknown`},
		{In: Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "web" }, { name = "new" }]`, Shows: true},
		{In: Spec, State: `volumes = [{ name = "a" }, { name = "b" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "b" }, { name = "a" }]`, Shows: true},
	},
}

// inStateSlots puts the entries of each list where the state has them.
func inStateSlots(c Change, lists []value.Path) []Edit {
	var edits []Edit
	for _, at := range lists {
		if next := c.Next.At(at); next.Type().IsListType() && next.Len() > 1 {
			edits = append(edits, cloudrun.Put(at, next.WithParts(value.InSlotsOf(c.State.At(at).Parts(), next.Parts()))))
		}
	}
	return edits
}

// planCloudSQLLast makes the server's own move. Any entry that it took to a
// position other than the state's would be printed without its sensitive mark,
// so then the configuration's order stands.
func planCloudSQLLast(c Change) []Edit {
	var edits []Edit
	for _, at := range c.VolumesAndMounts() {
		state, next := c.Facing(at).Parts(), c.Next.At(at).Parts()
		if len(state) < 2 || len(next) < 2 || !isCloudSQL(state[len(state)-1]) || isCloudSQL(next[len(next)-1]) {
			continue
		}
		if c.Next.At(at).HasUnknownName() {
			edits = append(edits, c.Postpone(at))
			continue
		}
		others := slices.DeleteFunc(slices.Clone(next), isCloudSQL)
		last := slices.DeleteFunc(slices.Clone(next), func(entry *value.Value) bool { return !isCloudSQL(entry) })
		inPlace := len(others) < len(state) && slices.EqualFunc(others, state[:len(others)], func(a, b *value.Value) bool { return a.Name() == b.Name() })
		if inPlace && len(last) > 0 {
			edits = append(edits, c.Reordered(at, append(others, last...)))
		}
	}
	return edits
}
