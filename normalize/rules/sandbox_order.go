package rules

import "runshim/normalize/value"

var sandboxOrder = Rule{
	Name:    "sandbox-order",
	Summary: "Sandbox templates that another tool wrote back in another order",
	Doc: "A sandbox is launched by its name, so the order of `sandboxes.templates` has no meaning. State keeps each " +
		"template in its prior position.\n\n" +
		"Still shows: an edit, in that template alone; and an insertion or a new order in the configuration, unless you " +
		"opt in to [`order`](lists.md#order).",
	Read: []Step{func(c Change) []Edit { return inStateSlots(c, []value.Path{c.Shape.Sandboxes()}) }},
	Examples: []Example{
		{In: Spec, State: sandboxesAB, Read: sandboxesBA, Config: sandboxesAB},
		{In: Spec, State: sandboxesAB, Config: sandboxesBA, Shows: true},
	},
}

const (
	sandboxesAB = `sandboxes = { templates = [{ name = "a", image = "x" }, { name = "b", image = "y" }] }`
	sandboxesBA = `sandboxes = { templates = [{ name = "b", image = "y" }, { name = "a", image = "x" }] }`
)
