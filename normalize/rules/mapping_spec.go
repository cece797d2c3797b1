package rules

import "runshim/normalize/value"

var mappingSpec = Rule{
	Name:    "mapping-spec",
	Summary: "A domain mapping replaced over an unset certificate mode or force_override",
	Doc: "A mapping made outside Terraform has no certificate mode, which means `AUTOMATIC`, and `force_override` " +
		"matters only at creation. Neither replaces an existing mapping.\n\n" +
		"Still shows: a change to or from `NONE`.",
	Plan: []Step{on(isMapping, planMappingSpec)},
	Examples: []Example{
		{State: `spec = { certificate_mode = "" }`, Config: `spec = { certificate_mode = "AUTOMATIC", force_override = true }`},
		{State: `spec = { certificate_mode = "NONE" }`, Config: `spec = { certificate_mode = "AUTOMATIC" }`, Shows: true},
		{State: `spec = { certificate_mode = "" }`, Config: `spec = { certificate_mode = "NONE" }`, Shows: true},
	},
}

func planMappingSpec(c Change) []Edit {
	var edits []Edit
	if at := value.To("spec.0.force_override"); !value.Same(c.State.At(at), c.Next.At(at)) {
		edits = append(edits, c.Keep(at))
	}
	if at := value.To("spec.0.certificate_mode"); c.State.At(at).IsEmpty() && c.Next.At(at).Text() == "AUTOMATIC" {
		edits = append(edits, c.Keep(at))
	}
	return edits
}
