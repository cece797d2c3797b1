package rules

import (
	"fmt"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var connectorName = Rule{
	Name:    "connector-name",
	Summary: "A VPC connector's full name that comes back as its last part",
	Doc: "Cloud Run may return `projects/P/locations/L/connectors/NAME` as `NAME`. The two are the same where `P` and " +
		"`L` are the resource's own project and location. An update sends the name as it is configured.\n\n" +
		"Still shows: another connector, also one of the same name in another project or location.",
	Plan: []Step{func(c Change) []Edit { return cloudrun.Unsent(keepConnector[0](c)...) }},
	Read: keepConnector,
	Examples: []Example{
		{In: Spec, State: `vpc_access = { connector = "c" }`, Config: `vpc_access = { connector = "projects/p/locations/l/connectors/c" }`},
		{In: TemplateMetadata, Where: isV1Service,
			State:  `annotations = { "run.googleapis.com/vpc-access-connector" = "c" }`,
			Config: `annotations = { "run.googleapis.com/vpc-access-connector" = "projects/p/locations/l/connectors/c" }`},
		{In: Spec, State: `vpc_access = { connector = "c" }`, Config: `vpc_access = { connector = "projects/host/locations/l/connectors/c" }`, Shows: true},
		{In: Spec, State: `vpc_access = { connector = "d" }`, Config: `vpc_access = { connector = "projects/p/locations/l/connectors/c" }`, Shows: true},
	},
}

var keepConnector = respellTexts(func(c Change, at value.Path, state, next string) bool {
	if name := at.Last().Name; name != "connector" && name != "run.googleapis.com/vpc-access-connector" {
		return false
	}
	prefix := fmt.Sprintf("projects/%s/locations/%s/connectors/", c.State.Get("project").Text(), c.State.Get("location").Text())
	return prefix+state == next || prefix+next == state
})
