package rules

import "runshim/normalize/merge"

// The entries in this file have no steps. They give a name, by which disable switches
// it off and reports tell of it, to work that is done elsewhere: the merge of each kind
// of list, in package lists, and the proxy.

var allow = Rule{
	Name:    merge.Allow.String(),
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
}

var share = Rule{
	Name:    merge.Share.String(),
	Summary: "Fields that both you and others change, such as the image: the last writer wins",
	Doc: "Opt-in. The fields on a `share` list keep their live values until you change them in the configuration. " +
		"[Lists](lists.md) has the fields.\n\n" +
		"Still shows: your own edit or deletion of such a field, and every field that is not named.",
	Examples: []Example{
		{In: Container, List: "image", Config: `image = "app:1"`, Stored: `image = "app:1"`, State: `image = "app:2"`},
		{In: Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`, State: `env = { name = "D1", value = "2" }`},
		{In: Container, List: "image", Config: `args = ["a"]`, Stored: `args = ["a"]`, State: `args = ["b"]`, Shows: true},
	},
}

var ignore = Rule{
	Name:    merge.Ignore.String(),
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
}

var enforce = Rule{
	Name:    merge.Enforce.String(),
	Summary: "Nothing: on the fields that it names the configuration wins, whatever other lists say",
	Doc: "Opt-in. An `enforce` list takes fields back from the other lists, and lets a plan put the configured image over a " +
		"deployed one. [Lists](lists.md) has the fields.\n\n" +
		"Still shows: every difference in those fields that no other rule removes.",
	Examples: []Example{
		{In: Container, List: "env.D*; allow: env.D*", State: `env = { name = "D1", value = "2" }`, Config: `env = []`, Shows: true},
		{In: Container, List: "image; ignore: image", State: `image = "app:2"`, Config: `image = "app:1"`, Shows: true},
	},
}

// Proxy is the name by which disable switches the proxy for writes off.
const Proxy = "proxy"

var proxy = Rule{
	Name:    Proxy,
	Summary: "Nothing: it makes an update conditional, and keeps the fields that your pin lacks",
	Doc: "The update of a protected resource goes through [a proxy inside runshim](safety.md#the-proxy). Without it, an update still " +
		"keeps what others changed since the plan. But it overwrites a write that lands in the moment before its own, " +
		"and deletes each field that your pin lacks.\n\n" +
		"Still shows: everything, since no plan goes through the proxy.",
}
