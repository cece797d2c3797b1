package normalize

var mappingLabels = Rule{
	Name:    "mapping-labels",
	Summary: "A domain mapping replaced over labels and annotations that are not its own",
	Doc: "A mapping has no update, so any difference destroys it and its certificate. It is not replaced, and gets no " +
		"write, over the provider's `default_labels` or attribution label, over the keys of " +
		"[`server-keys`](#server-keys), or over a label or annotation of its own that is already live with that value.\n\n" +
		"Still shows: a changed name, route, certificate mode, or own label or annotation. The new mapping then gets " +
		"all its labels; until then provider-wide labels do not reach it. Import does not record a mapping's own keys " +
		"in state, so deleting one from the configuration of an imported mapping leaves it live.",
	plan: []step{onMappings(keepServerKeys), onMappings(planMappingKeys)},
}

func onMappings(s step) step {
	return func(c change) []edit {
		if !c.shape.mapping {
			return nil
		}
		return s(c)
	}
}

func planMappingKeys(c change) []edit {
	var edits []edit
	for _, kind := range []keyKind{labels, annotations} {
		m := c.resourceKeys(kind)
		known := get(c.config, m.own).IsWhollyKnown()
		if !m.split() || known && !ownKeysAreLive(c, m, kind) {
			continue
		}
		for _, at := range m.paths() {
			if known {
				edits = append(edits, c.keep(at))
			} else if !equivalent(get(c.prior, at), get(c.next, at)) {
				edits = append(edits, c.postpone(at))
			}
		}
	}
	return edits
}

// ownKeysAreLive reports whether every configured key is live with its value,
// and none that was configured is to be removed.
func ownKeysAreLive(c change, m keyMaps, kind keyKind) bool {
	own, live := entries(get(c.next, m.own)), entries(get(c.prior, m.live))
	for key, value := range own {
		if liveValue, ok := live[key]; !ok || liveValue != value {
			return false
		}
	}
	for key := range entries(get(c.prior, m.own)) {
		_, stays := own[key]
		_, isLive := live[key]
		if isLive && !stays && !exactly(serverKeyTables[kind])(c.prior, m.live, key) {
			return false
		}
	}
	return true
}
