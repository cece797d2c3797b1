package rules

import (
	"slices"

	"runshim/normalize/keep"
	"runshim/normalize/model"
	"runshim/normalize/rule"
)

var volumeOrder = rule.Rule{
	Name:    "volume-order",
	Summary: "Volumes and mounts that the server returns in another order",
	Doc: "Cloud Run returns the `cloudsql` volume and its mount last, so every plan swaps them. State keeps volumes " +
		"(matched by name) and mounts (by name and path) in the order that was planned. Where upstream alone already " +
		"stored `cloudsql` last, the plan leaves it there, provided that every other entry keeps its position.\n\n" +
		"Still shows: an edit, in that volume alone. An insertion or a move shifts the later entries unless you opt " +
		"in to [`order`](ignore.md#order), because Terraform marks sensitive values by position. If a volume " +
		"holds one, [configure `cloudsql` last](safety.md#2-nothing-is-printed-that-upstream-alone-would-keep-secret).",
	Plan: []rule.Step{planCloudSQLLast},
	Read: []rule.Step{func(c rule.Change) []rule.Edit { return inStateSlots(c, c.VolumesAndMounts()) }},
	Examples: []rule.Example{
		{In: rule.Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "web" }]`},
		{In: rule.Container, State: `volume_mounts = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volume_mounts = [{ name = "cloudsql" }, { name = "web" }]`},
		{In: rule.Spec, State: `volumes = [{ name = "a" }, { name = "b" }]`, Read: `volumes = [{ name = "b" }, { name = "a" }]`, Config: `volumes = [{ name = "a" }, { name = "b" }]`},
		{In: rule.Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = unknown }]`, Want: `volumes = unknown`},
		{In: rule.Spec, State: `volumes = [{ name = "web" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "web" }, { name = "new" }]`, Shows: true},
		{In: rule.Spec, State: `volumes = [{ name = "a" }, { name = "b" }, { name = "cloudsql" }]`, Config: `volumes = [{ name = "cloudsql" }, { name = "b" }, { name = "a" }]`, Shows: true},
	},
}

// inStateSlots puts the entries of each list where the state has them.
func inStateSlots(c rule.Change, lists []model.Path) []rule.Edit {
	var edits []rule.Edit
	for _, at := range lists {
		if next := c.Next.At(at); next.Type().IsListType() && next.Len() > 1 {
			edits = append(edits, rule.Put(at, next.WithParts(model.InSlotsOf(c.State.At(at).Parts(), next.Parts()))))
		}
	}
	return edits
}

// planCloudSQLLast makes the server's own move. Any entry that it took to a
// position other than the state's would be printed without its sensitive mark,
// so then the configuration's order stands.
func planCloudSQLLast(c rule.Change) []rule.Edit {
	var edits []rule.Edit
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
		last := slices.DeleteFunc(slices.Clone(next), func(entry *model.Value) bool { return !isCloudSQL(entry) })
		inPlace := len(others) < len(state) && slices.EqualFunc(others, state[:len(others)], func(a, b *model.Value) bool { return a.Name() == b.Name() })
		if inPlace && len(last) > 0 {
			edits = append(edits, keep.Reordered(c, at, append(others, last...)))
		}
	}
	return edits
}
