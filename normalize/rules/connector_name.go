package rules

import (
	"fmt"

	"runshim/normalize/model"
	"runshim/normalize/rule"
)

var connectorName = rule.Rule{
	Name:    "connector-name",
	Summary: "A VPC connector's full name that comes back as its last part",
	Doc: "Cloud Run may return `projects/P/locations/L/connectors/NAME` as `NAME`. The two are the same where `P` and " +
		"`L` are the resource's own project and location. An update sends the name as it is configured.\n\n" +
		"Still shows: another connector, also one of the same name in another project or location.",
	Plan: []rule.Step{func(c rule.Change) []rule.Edit { return rule.Unsent(keepConnector[0](c)...) }},
	Read: keepConnector,
	Examples: []rule.Example{
		{In: rule.Spec, State: `vpc_access = { connector = "c" }`, Config: `vpc_access = { connector = "projects/p/locations/l/connectors/c" }`},
		{In: rule.TemplateMetadata, Where: isV1Service,
			State:  `annotations = { "run.googleapis.com/vpc-access-connector" = "c" }`,
			Config: `annotations = { "run.googleapis.com/vpc-access-connector" = "projects/p/locations/l/connectors/c" }`},
		{In: rule.Spec, State: `vpc_access = { connector = "c" }`, Config: `vpc_access = { connector = "projects/host/locations/l/connectors/c" }`, Shows: true},
		{In: rule.Spec, State: `vpc_access = { connector = "d" }`, Config: `vpc_access = { connector = "projects/p/locations/l/connectors/c" }`, Shows: true},
	},
}

var keepConnector = rule.Respell(func(c rule.Change, at model.Path, state, next string) bool {
	if name := at.Last().Name; name != "connector" && name != "run.googleapis.com/vpc-access-connector" {
		return false
	}
	prefix := fmt.Sprintf("projects/%s/locations/%s/connectors/", c.State.Get("project").Text(), c.State.Get("location").Text())
	return prefix+state == next || prefix+next == state
})
