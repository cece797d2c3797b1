package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/value"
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
		"A deploy that removes upstream's label `" + attributionLabel + "` makes no diff either, unless the provider is set to put it back.\n\n" +
		"Still shows: every other label and, with a [record](record.md), one of these that you delete from the configuration.",
	Plan:  []Step{keepDeployLabels, keepLostAttribution},
	Apply: []Step{keepDeployLabels, dropStaleDeployLabels},
	Examples: []Example{
		{In: TemplateMetadata, State: `labels = { managed-by = "google-cloud-deploy", location = "x", release-id = "1" }`, Config: `labels = {}`},
		{In: Metadata, Where: isV2, State: `terraform_labels = { goog-terraform-provisioned = "" }`},
		{In: TemplateMetadata, State: `labels = { managed-by = "us", location = "x", project-id = "p" }`, Config: `labels = {}`, Shows: true},
	},
}

const (
	cloudDeploy      = "google-cloud-deploy"
	attributionLabel = "goog-terraform-provisioned"
)

var (
	deployTools = []string{"github-actions", "gcp-cloud-build-deploy-cloud-run", cloudDeploy}
	deployKeys  = []string{
		"commit-sha", "gcb-build-id", "gcb-trigger-id", "gcb-trigger-region",
		"delivery-pipeline-id", "release-id", "target-id",
	}
)

func isDeployLabel(c Change) keyTest {
	onResource := c.resourceKeys(labels).All
	return func(state *value.Value, at value.Path, key string) bool {
		tool := state.At(at).Get("managed-by").Text()
		switch {
		case slices.Contains(deployKeys, key),
			key == "managed-by" && slices.Contains(deployTools, tool),
			(key == "project-id" || key == "location") && tool == cloudDeploy:
			return true
		}
		return !at.Equal(onResource) && value.Identical(state.At(at).Get(key), state.At(onResource).Get(key))
	}
}

func keepDeployLabels(c Change) []Edit {
	return c.asMarks(c.keepKeys(labels, isDeployLabel(c)))
}

// keepLostAttribution is for upstream's own bookkeeping: it reads a label that it
// set and that has gone as empty, and then plans to forget it.
func keepLostAttribution(c Change) []Edit {
	m := c.resourceKeys(labels)
	at := m.Managed.Key(attributionLabel)
	if state := c.State.At(at); m.IsSplit() && state.Exists() && state.IsEmpty() && c.Next.At(at).IsNull() {
		return unsent(c.keep(at))
	}
	return nil
}

// dropStaleDeployLabels removes the kept labels that this update leaves without
// their reason, which the next plan would otherwise show. The plan cannot: the
// new labels may be unknown to it.
func dropStaleDeployLabels(c Change) []Edit {
	var edits []Edit
	claims := isDeployLabel(c)
	for _, at := range c.plainMaps(labels) {
		for _, key := range c.claimedKeys(at, claims) {
			if !claims(c.Next, at, key) && c.Decisions.Owner(at.Key(key)) == merge.Ours {
				edits = append(edits, remove(at.Key(key)))
			}
		}
	}
	return edits
}
