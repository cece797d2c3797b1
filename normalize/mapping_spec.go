package normalize

var mappingSpec = Rule{
	Name:    "mapping-spec",
	Summary: "A domain mapping replaced over an unset certificate mode or force_override",
	Doc: "A mapping made outside Terraform has no certificate mode, which means `AUTOMATIC`, and `force_override` " +
		"matters only at creation. Neither replaces an existing mapping.\n\n" +
		"Still shows: a change to or from `NONE`.",
	plan: []step{onMappings(planMappingSpec)},
}

func planMappingSpec(c change) []edit {
	var edits []edit
	if at := path("spec.0.force_override"); !equivalent(get(c.prior, at), get(c.next, at)) {
		edits = append(edits, c.keep(at))
	}
	if at := path("spec.0.certificate_mode"); isEmpty(get(c.prior, at)) && text(get(c.next, at)) == "AUTOMATIC" {
		edits = append(edits, c.keep(at))
	}
	return edits
}
