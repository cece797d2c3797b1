package rules

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var mappingLabels = Rule{
	Name:    "mapping-labels",
	Summary: "A domain mapping replaced over labels and annotations that are not its own",
	Doc: "A mapping has no update, so any difference destroys it and its certificate. It is not replaced, and gets no " +
		"write, over the provider's `default_labels` or attribution label, over the keys of " +
		"[`server-keys`](#server-keys), or over a label or annotation of its own that is already live with that value.\n\n" +
		"Still shows: a changed name, route, certificate mode, or own label or annotation. The new mapping then gets " +
		"all its labels; until then provider-wide labels do not reach it. Import does not record a mapping's own keys " +
		"in state, so deleting one from the configuration of an imported mapping leaves it live.",
	Plan: []Step{on(isMapping, keepServerKeys), on(isMapping, planMappingKeys)},
	Examples: []Example{
		{In: Metadata, Where: isMapping, State: `effective_labels = {}`, Planned: `terraform_labels = { p = "1" }, effective_labels = { p = "1" }`},
		{In: Metadata, Where: isMapping, State: `effective_labels = { a = "1" }`, Config: `labels = { a = "1" }`,
			Planned: `labels = { a = "1" }, terraform_labels = { a = "1", p = "1" }, effective_labels = { a = "1", p = "1" }`},
		{In: Metadata, Where: isMapping, State: `effective_labels = { a = "1" }`, Config: `labels = { a = "2" }`,
			Planned: `labels = { a = "2" }, effective_labels = { a = "2" }`, Shows: true},
		{In: Metadata, Where: isMapping, State: `labels = { a = "1" }, effective_labels = { a = "1" }`, Planned: `effective_labels = {}`, Shows: true},
	},
}

func planMappingKeys(c Change) []Edit {
	var edits []Edit
	for _, kind := range cloudrun.KeyKinds {
		m := c.ResourceKeys(kind)
		known := c.Config.At(m.Own).IsWhollyKnown()
		if !m.IsSplit() || known && !ownKeysAreLive(c, m, serverKeyTables[kind]) {
			continue
		}
		for _, at := range m.Paths() {
			switch {
			case known:
				edits = append(edits, c.Keep(at))
			case !value.Same(c.State.At(at), c.Next.At(at)):
				edits = append(edits, c.Postpone(at))
			}
		}
	}
	return edits
}

// ownKeysAreLive reports whether every configured key is live with its value,
// and none that was configured is to be removed.
func ownKeysAreLive(c Change, m cloudrun.KeyMaps, serverKeys keyTable) bool {
	own, live := c.Next.At(m.Own), c.State.At(m.All)
	for _, entry := range own.Parts() {
		if twin := live.Get(entry.Key()); twin == nil || !value.Same(twin, entry) {
			return false
		}
	}
	for _, entry := range c.State.At(m.Own).Parts() {
		if key := entry.Key(); live.Get(key) != nil && own.Get(key) == nil && !serverKeys.Has(c.State, m.All, key) {
			return false
		}
	}
	return true
}
