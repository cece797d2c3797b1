package rules

import (
	"slices"

	"runshim/normalize/value"
)

var envOrder = Rule{
	Name:    "env-order",
	Summary: "Variables that another tool wrote back in another order",
	Doc: "Where `env` is a list (v2 up to upstream 5, v1 on older pins), a tool that reorders it or inserts a " +
		"variable shifts every entry. The order has no meaning to Cloud Run, so state keeps each variable in its " +
		"prior position.\n\n" +
		"Still shows: any order of a list in which a name repeats, since the last one wins; and a new order in the " +
		"configuration, or a variable that others deleted and added again, unless you opt in to [`order`](lists.md#order).",
	Read: []Step{func(c Change) []Edit {
		return inStateSlots(c, slices.DeleteFunc(c.InContainers("env"), func(at value.Path) bool { return c.Next.At(at).RepeatsKey() }))
	}},
	Examples: []Example{
		{In: Container, State: `env = [{ name = "A" }, { name = "B" }]`, Read: `env = [{ name = "B" }, { name = "A" }]`, Config: `env = [{ name = "A" }, { name = "B" }]`},
		{In: Container, State: `env = [{ name = "B" }, { name = "A", value = "1" }, { name = "A", value = "2" }]`, Shows: true,
			Read:   `env = [{ name = "A", value = "1" }, { name = "A", value = "2" }, { name = "B" }]`,
			Config: `env = [{ name = "B" }, { name = "A", value = "1" }]`},
	},
}
