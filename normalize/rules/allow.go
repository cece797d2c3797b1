package rules

import (
	"runshim/normalize/keep"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

var allow = listRule(owner.Allow, rule.Rule{
	Summary: "What others add beside your configuration, such as a pipeline's variables",
	Doc: "Opt-in. Among the fields on an `allow` list, whatever the configuration does not declare keeps its live " +
		"value. [Lists](ignore.md) has the fields.\n\n" +
		"Still shows: a change to anything that the configuration declares, and whatever you delete from it.",
	Finish: []rule.Step{keep.SaveRecord(owner.Allow)},
	Warn:   []rule.Check{keep.WarnOfNoRecord, keep.WarnOfSavingRecord},
	Examples: []rule.Example{
		{In: rule.Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`,
			State: `env = [{ name = "D1", value = "1" }, { name = "D2", value = "2" }]`},
		{In: rule.TemplateMetadata, List: "label.owned", Config: `labels = { a = "1" }`, Stored: `labels = { a = "1" }`, State: `labels = { a = "1", owned = "2" }`},
		{In: rule.Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`,
			State: `env = { name = "D1", value = "2" }`, Shows: true},
		{In: rule.Container, List: "env.D*", Config: `image = "a"`, Stored: `image = "a"`, State: `image = "a", env = { name = "A", value = "2" }`, Shows: true},
	},
})
