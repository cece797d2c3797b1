package rules

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var unknownKeys = Rule{
	Name:    "unknown-keys",
	Summary: "\"Inconsistent final plan\" over a v1 label or annotation, or a function's variable, that is known only at apply",
	Doc: "Upstream may plan a v1 label or annotation as known, or leave it out, though it is known only at apply. The apply then fails. On " +
		"a domain mapping it fails after the old mapping is destroyed. The plan shows the value as known after apply, " +
		"and with it the maps that upstream computes from it.\n\n" +
		"On a Cloud Run function (`google_cloudfunctions2_function`), upstream 5.38 and later plan `environment_variables` as known " +
		"though one of its values is not, and then miss the update or fail. The plan shows that whole map as known after apply.\n\n" +
		"Still shows: every other label and annotation. A domain mapping is replaced, since the value may differ.",
	Phase:  BeforeLists,
	Plan:   []Step{on(isKnative, planUnknownKeys)},
	Create: []Step{on(isKnative, planUnknownKeys)},
	Examples: []Example{
		{In: Metadata, Where: isV1Service,
			State:   `labels = { a = "1" }, terraform_labels = { a = "1" }, effective_labels = { a = "1" }`,
			Config:  `labels = { a = unknown }`,
			Planned: `labels = { a = "" }, terraform_labels = { a = "" }, effective_labels = { a = "" }`,
			Want:    `labels = { a = unknown }, terraform_labels = unknown, effective_labels = unknown`},
		{In: TemplateMetadata, Where: isV1Service, State: `annotations = { a = "1" }`,
			Config: `annotations = { a = unknown }`, Planned: `annotations = { a = "1" }`, Want: `annotations = { a = unknown }`},
		{In: Metadata, Shows: true,
			State:   `labels = { a = "1" }, terraform_labels = { a = "1" }, effective_labels = { a = "1" }`,
			Config:  `labels = { a = "2" }`,
			Planned: `labels = { a = "2" }, terraform_labels = { a = "2" }, effective_labels = { a = "2" }`},
	},
}

func planUnknownKeys(c Change) []Edit {
	var edits []Edit
	for _, kind := range cloudrun.KeyKinds {
		m := c.ResourceKeys(kind)
		if declared := c.Config.At(m.Own); m.IsSplit() && !declared.IsWhollyKnown() {
			edits = append(edits, cloudrun.Put(m.Managed, value.Unknown()), cloudrun.Put(m.All, value.Unknown()), cloudrun.Put(m.Own, declared))
		}
		for _, at := range plainMaps(c, kind) {
			for _, entry := range c.Config.At(at).Parts() {
				if !entry.IsKnown() {
					edits = append(edits, cloudrun.Put(at.Key(entry.Key()), entry))
				}
			}
		}
	}
	return edits
}
