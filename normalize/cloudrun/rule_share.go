package cloudrun

import "runshim/normalize/merge"

var share = listRule(merge.Share, Rule{
	Summary: "Fields that both you and others change, such as the image: the last writer wins",
	Doc: "Opt-in. The fields on a `share` list keep their live values until you change them in the configuration. " +
		"[Lists](lists.md) has the fields.\n\n" +
		"Still shows: your own edit or deletion of such a field, and every field that is not named.",
	Examples: []Example{
		{In: Container, List: "image", Config: `image = "app:1"`, Stored: `image = "app:1"`, State: `image = "app:2"`},
		{In: Container, List: "env.D*", Config: `env = { name = "D1", value = "1" }`, Stored: `env = { name = "D1", value = "1" }`, State: `env = { name = "D1", value = "2" }`},
		{In: Container, List: "image", Config: `args = ["a"]`, Stored: `args = ["a"]`, State: `args = ["b"]`, Shows: true},
	},
})
