package cloudrun

import "runshim/normalize/merge"

var enforce = listRule(merge.Enforce, Rule{
	Summary: "Nothing: on the fields that it names the configuration wins, whatever other lists say",
	Doc: "Opt-in. An `enforce` list takes fields back from the other lists, and lets a plan put the configured image over a " +
		"deployed one. [Lists](lists.md) has the fields.\n\n" +
		"Still shows: every difference in those fields that no other rule removes.",
	Examples: []Example{
		{In: Container, List: "env.D*; allow: env.D*", State: `env = { name = "D1", value = "2" }`, Config: `env = []`, Shows: true},
		{In: Container, List: "image; ignore: image", State: `image = "app:2"`, Config: `image = "app:1"`, Shows: true},
	},
})
