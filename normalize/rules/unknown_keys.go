package rules

import (
	"runshim/normalize/model"
	"runshim/normalize/rule"
)

var unknownKeys = rule.Rule{
	Name:    "unknown-keys",
	Summary: "\"Inconsistent final plan\" over a v1 label or annotation that is known only at apply",
	Doc: "From version 5 on, upstream plans a label or annotation in `metadata` as known even if it is known only at apply. The apply then fails. On " +
		"a domain mapping it fails after the old mapping is destroyed. The plan shows the value as known after apply, " +
		"and with it the maps that upstream computes from it.\n\n" +
		"Still shows: every other label and annotation. A domain mapping is replaced, since the value may differ.",
	Plan:   []rule.Step{planUnknownKeys},
	Create: []rule.Step{planUnknownKeys},
	Examples: []rule.Example{
		{In: rule.Metadata, Where: isV1Service,
			State:   `labels = { a = "1" }, terraform_labels = { a = "1" }, effective_labels = { a = "1" }`,
			Config:  `labels = { a = unknown }`,
			Planned: `labels = { a = "" }, terraform_labels = { a = "" }, effective_labels = { a = "" }`,
			Want:    `labels = { a = unknown }, terraform_labels = unknown, effective_labels = unknown`},
		{In: rule.Metadata, Shows: true,
			State:   `labels = { a = "1" }, terraform_labels = { a = "1" }, effective_labels = { a = "1" }`,
			Config:  `labels = { a = "2" }`,
			Planned: `labels = { a = "2" }, terraform_labels = { a = "2" }, effective_labels = { a = "2" }`},
	},
}

func planUnknownKeys(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	for _, kind := range []string{model.Labels, model.Annotations} {
		m := c.ResourceKeys(kind)
		if declared := c.Config.At(m.Own); c.Shape.Knative && m.IsSplit() && !declared.IsWhollyKnown() {
			edits = append(edits, rule.Put(m.Managed, model.Unknown()), rule.Put(m.All, model.Unknown()), rule.Put(m.Own, declared))
		}
	}
	return edits
}
