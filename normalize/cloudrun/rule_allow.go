package cloudrun

import "runshim/normalize/merge"

var allow = listRule(merge.Allow, Rule{
	Summary: "What others add beside your configuration, such as a pipeline's variables",
	Doc: "Opt-in. Among the fields on an `allow` list, whatever the configuration does not declare keeps its live " +
		"value. [Lists](lists.md) has the fields.\n\n" +
		"Still shows: a change to anything that the configuration declares, and whatever you delete from it.",
	Examples: []Example{
		{In: Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`,
			State: `env = [{ name = "D1", value = "1" }, { name = "D2", value = "2" }]`},
		{In: TemplateMetadata, List: "label.owned", Config: `labels = { a = "1" }`, Stored: `labels = { a = "1" }`, State: `labels = { a = "1", owned = "2" }`},
		{In: Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`,
			State: `env = { name = "D1", value = "2" }`, Shows: true},
		{In: Container, List: "env.D*", Config: `image = "a"`, Stored: `image = "a"`, State: `image = "a", env = { name = "A", value = "2" }`, Shows: true},
	},
})
