package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

var deployLabels = Rule{
	Name:    "deploy-labels",
	Summary: "Labels that deploy tools put on the template",
	Doc: "Unless the configuration sets them, these keep their live values on the template, and before upstream 5 on " +
		"the resource too:\n\n" +
		"- `commit-sha`, `gcb-build-id`, `gcb-trigger-id`, `gcb-trigger-region`, `delivery-pipeline-id`, `release-id`, `target-id`\n" +
		"- `managed-by`, with the value `github-actions`, `gcp-cloud-build-deploy-cloud-run` or `google-cloud-deploy`\n" +
		"- `project-id` and `location`, beside `managed-by = google-cloud-deploy`\n" +
		"- a template label that equals the resource's label of that key, as gcloud copies them. An update that " +
		"changes or removes the resource's label drops the stale copy.\n\n" +
		"Still shows: every other label. Deleting one of these from the configuration leaves it live.",
	plan:  []step{keepDeployLabels},
	apply: []step{keepDeployLabels, dropStaleDeployLabels},
}

const cloudDeploy = "google-cloud-deploy"

var (
	deployTools = []string{"github-actions", "gcp-cloud-build-deploy-cloud-run", cloudDeploy}
	deployKeys  = []string{
		"commit-sha", "gcb-build-id", "gcb-trigger-id", "gcb-trigger-region",
		"delivery-pipeline-id", "release-id", "target-id",
	}
)

func (c change) isDeployLabel(state cty.Value, at cty.Path, key string) bool {
	tool := text(get(state, at.IndexString("managed-by")))
	switch {
	case slices.Contains(deployKeys, key),
		key == "managed-by" && slices.Contains(deployTools, tool),
		(key == "project-id" || key == "location") && tool == cloudDeploy:
		return true
	}
	onResource := c.resourceKeys(labels).live
	return !at.Equals(onResource) && get(state, at.IndexString(key)).RawEquals(get(state, onResource.IndexString(key)))
}

func keepDeployLabels(c change) []edit { return c.keepKeys(labels, c.isDeployLabel) }

// dropStaleDeployLabels removes the kept labels that this update leaves without
// their reason, which the next plan would otherwise show. The plan cannot: the
// new labels may be unknown to it.
func dropStaleDeployLabels(c change) []edit {
	var edits []edit
	for _, m := range c.allKeys(labels) {
		if m.split() {
			continue
		}
		for _, key := range c.claimedKeys(m.own, c.isDeployLabel) {
			if !c.isDeployLabel(c.next, m.own, key) && !c.ignore.Covers(owner.Label, key) {
				edits = append(edits, edit{m.own.IndexString(key), absent})
			}
		}
	}
	return edits
}
