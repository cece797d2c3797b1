package rules

import (
	"runshim/normalize/keep"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

var ignore = listRule(owner.Ignore, rule.Rule{
	Summary: "Fields that you hand to another owner, such as a rollout's traffic",
	Doc: "Opt-in. The fields on an `ignore` list keep their live values, whatever the configuration says. " +
		"[Lists](ignore.md) has the fields.\n\n" +
		"Still shows: every field that is not named. Creation and replacement use the configuration.",
	Finish: []rule.Step{keep.OpenLists},
	Warn:   []rule.Check{keep.WarnOfIgnoredEdit, keep.WarnOfLostList},
	Examples: []rule.Example{
		{In: rule.Container, List: "image", State: `image = "app:2"`, Config: `image = "app:1"`},
		{In: rule.Container, List: "image", State: `image = "app:2", base_image_uri = "go"`, Config: `image = "app:1"`},
		{In: rule.Container, List: "env.D*", State: `env = { name = "D1", value = "2" }`, Config: `env = { name = "D1", value = "1" }`},
		{List: "traffic", State: `traffic = [{ percent = 90 }, { percent = 10 }]`, Config: `traffic = { percent = 100 }`},
		{In: rule.Container, List: "env.D*", State: `env = { name = "A", value = "2" }`, Config: `env = { name = "A", value = "1" }`, Shows: true},
		{In: rule.Container, List: "image.proxy", State: `name = "app", image = "app:2"`, Config: `name = "app", image = "app:1"`, Shows: true},
	},
})
