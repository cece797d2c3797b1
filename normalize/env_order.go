package normalize

var envOrder = Rule{
	Name:    "env-order",
	Summary: "Variables that another tool wrote back in another order",
	Doc: "Where `env` is a list (v2 up to upstream 5, v1 on older pins), a tool that reorders it or inserts a " +
		"variable shifts every entry. The order has no meaning to Cloud Run, so state keeps each variable in its " +
		"prior position.\n\n" +
		"Still shows: any order of a list in which a name repeats, since the last one wins; and a new order in the " +
		"configuration, unless you opt in to [`order`](ignore.md#order).",
	read: []step{readEnvOrder},
}

func readEnvOrder(c change) []edit {
	var edits []edit
	for _, at := range c.inContainers("env") {
		if fresh := get(c.next, at); fresh.Type().IsListType() && !repeatsName(items(fresh)) {
			edits = append(edits, restoreOrder(at, get(c.prior, at), fresh)...)
		}
	}
	return edits
}
