package migrate

import (
	"runshim/normalize/fieldpath"
	"runshim/normalize/rules"
)

// coveringRule names the rule that does what an ignore_changes entry for the path
// does, or returns "". A rule leaves a configured value to Terraform, so the
// answer depends on the configuration.
func (r *resource) coveringRule(at fieldpath.Words) string {
	rule, value := rules.Covering(r.resourceType(), at), r.configured(at)
	if stage, _ := knownText(value); value.IsNull() || rule == "launch-stage" && (stage == "ALPHA" || stage == "BETA") {
		return rule
	}
	return ""
}
