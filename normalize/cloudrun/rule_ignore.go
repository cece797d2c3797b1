package cloudrun

import "runshim/normalize/merge"

var ignore = listRule(merge.Ignore, Rule{
	Summary: "Fields that you hand to another owner, such as a rollout's traffic",
	Doc: "Opt-in. The fields on an `ignore` list keep their live values, whatever the configuration says. " +
		"[Lists](lists.md) has the fields.\n\n" +
		"Still shows: every field that is not named. Creation and replacement use the configuration.",
	Examples: []Example{
		{In: Container, List: "image", State: `image = "app:2"`, Config: `image = "app:1"`},
		{In: Container, List: "image", State: `image = "app:2", base_image_uri = "go"`, Config: `image = "app:1"`},
		{In: Container, List: "env.D*", State: `env = { name = "D1", value = "2" }`, Config: `env = { name = "D1", value = "1" }`},
		{List: "traffic", State: `traffic = [{ percent = 90 }, { percent = 10 }]`, Config: `traffic = { percent = 100 }`},
		{In: Container, List: "env.D*", State: `env = { name = "A", value = "2" }`, Config: `env = { name = "A", value = "1" }`, Shows: true},
		{In: Container, List: "image.proxy", State: `name = "app", image = "app:2"`, Config: `name = "app", image = "app:1"`, Shows: true},
	},
})
