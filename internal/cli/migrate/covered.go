package migrate

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// coveredKeys holds the labels and annotations that a rule keeps whatever their
// value. One that it keeps only with certain values, such as managed-by or
// run.googleapis.com/ingress, needs a list.
var coveredKeys = []struct {
	rule, attribute string
	keys            []string
}{
	{"client-marks", "annotations", []string{"run.googleapis.com/client-name", "run.googleapis.com/client-version", "client.knative.dev/user-image"}},
	{"client-marks", "labels", []string{"client.knative.dev/nonce"}},
	{"deploy-labels", "labels", []string{
		"commit-sha", "gcb-build-id", "gcb-trigger-id", "gcb-trigger-region", "delivery-pipeline-id", "release-id", "target-id",
	}},
	{serverKeys, "annotations", []string{
		"serving.knative.dev/creator", "serving.knative.dev/lastModifier",
		"run.googleapis.com/operation-id", "run.googleapis.com/urls", "run.googleapis.com/ingress-status",
	}},
	{serverKeys, "labels", []string{
		"cloud.googleapis.com/location", "run.googleapis.com/lastUpdatedTime", "run.googleapis.com/overrideAt", "run.googleapis.com/startupProbeType",
	}},
}

const (
	serverKeys  = "server-keys"
	mappingType = "google_cloud_run_domain_mapping"
)

// coveringRule names the rule that does what an ignore_changes entry for the path
// does, or returns "". A rule leaves a configured value to Terraform, so the
// answer depends on the configuration.
func (r resource) coveringRule(at path) string {
	rule := r.ruleFor(at)
	if rule == "" {
		return ""
	}
	value := r.configured(at)
	if stage, _ := knownText(value); value.IsNull() || rule == "launch-stage" && (stage == "ALPHA" || stage == "BETA") {
		return rule
	}
	return ""
}

func (r resource) ruleFor(at path) string {
	switch attributes := at.attributes(); {
	case at.last().key:
		return r.ruleForKey(at)
	case attributes == "client", attributes == "client_version":
		return "client-marks"
	case attributes == "template.revision", attributes == "template.metadata.name":
		return "revision-name"
	case attributes == "launch_stage":
		return "launch-stage"
	case strings.HasSuffix(attributes, ".containers.name"):
		return "container-name"
	}
	return ""
}

func (r resource) ruleForKey(at path) string {
	for _, covered := range coveredKeys {
		switch {
		case covered.attribute != at[len(at)-2].name || !slices.Contains(covered.keys, at.last().name):
		case covered.rule != serverKeys:
			return covered.rule
		case r.resourceType() == mappingType:
			return "mapping-labels"
		case r.isV1():
			return serverKeys
		}
	}
	return ""
}

// configured returns what the resource sets at a path, which is unknown if
// several blocks declare the resource.
func (r resource) configured(at path) cty.Value {
	if len(r.declaration) > 1 {
		return cty.DynamicVal
	}
	return r.scope.configured(r.declaration[0].Body, at)
}
