package rules

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

var deployLabels = rule.Rule{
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
	Plan:  []rule.Step{keepDeployLabels, keepLostAttribution},
	Apply: []rule.Step{keepDeployLabels, dropStaleDeployLabels},
	Examples: []rule.Example{
		{In: rule.TemplateMetadata, State: `labels = { managed-by = "google-cloud-deploy", location = "x", release-id = "1" }`, Config: `labels = {}`},
		{In: rule.Metadata, Where: isV2, State: `terraform_labels = { goog-terraform-provisioned = "" }`},
		{In: rule.TemplateMetadata, State: `labels = { managed-by = "us", location = "x", project-id = "p" }`, Config: `labels = {}`, Shows: true},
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

func isDeployLabel(c rule.Change) rule.KeyTest {
	onResource := c.ResourceKeys(model.Labels).All
	return func(state *model.Value, at model.Path, key string) bool {
		tool := state.At(at).Get("managed-by").Text()
		switch {
		case slices.Contains(deployKeys, key),
			key == "managed-by" && slices.Contains(deployTools, tool),
			(key == "project-id" || key == "location") && tool == cloudDeploy:
			return true
		}
		return !at.Equal(onResource) && model.Identical(state.At(at).Get(key), state.At(onResource).Get(key))
	}
}

func keepDeployLabels(c rule.Change) []rule.Edit {
	return c.Marks(c.KeepKeys(model.Labels, isDeployLabel(c)))
}

// keepLostAttribution is for upstream's own bookkeeping: it reads a label that it
// set and that has gone as empty, and then plans to forget it.
func keepLostAttribution(c rule.Change) []rule.Edit {
	m := c.ResourceKeys(model.Labels)
	at := m.Managed.Key(attributionLabel)
	if state := c.State.At(at); m.IsSplit() && state.Exists() && state.IsEmpty() && c.Next.At(at).IsNull() {
		return rule.Unsent(c.Keep(at))
	}
	return nil
}

// dropStaleDeployLabels removes the kept labels that this update leaves without
// their reason, which the next plan would otherwise show. The plan cannot: the
// new labels may be unknown to it.
func dropStaleDeployLabels(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	claims := isDeployLabel(c)
	for _, at := range c.PlainMaps(model.Labels) {
		for _, key := range c.ClaimedKeys(at, claims) {
			if !claims(c.Next, at, key) && c.Owners.Claim(at.Key(key)).Mode == owner.Terraform {
				edits = append(edits, rule.Remove(at.Key(key)))
			}
		}
	}
	return edits
}
