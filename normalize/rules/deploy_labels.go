package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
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
	Apply: []Step{on(hasTemplate, dropLateCopies)},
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
	onResource := c.ResourceKeys(cloudrun.Labels).All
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

// keepDeployLabels does not send a label that the update leaves without its reason,
// since the next plan would show it.
func keepDeployLabels(c Change) []Edit {
	claims := isDeployLabel(c)
	edits, kept := keepKeys(c, cloudrun.Labels, claims), cloudrun.Draft{Change: c}
	kept.Edit("", edits...)
	for i, e := range edits {
		if !claims(kept.Next, e.At.Parent(), e.At.Last().Name) {
			edits[i].Send = cloudrun.SendDeclared
		}
	}
	return asMarks(c, edits)
}

// dropLateCopies is for the copy of a label that a deploy made after the plan, where the
// update changes the original.
func dropLateCopies(c Change) []Edit {
	onResource, onTemplate := c.ResourceKeys(cloudrun.Labels).All, c.Shape.TemplateMetadata.To(cloudrun.Labels)
	var edits []Edit
	for _, label := range c.Next.At(onTemplate).Parts() {
		at, original := onTemplate.Key(label.Key()), onResource.Key(label.Key())
		isLateCopy := value.Identical(label, c.State.At(original)) && !value.Identical(label, c.Upstream.At(at))
		if isLateCopy && c.Config.At(at).IsNull() && !value.Identical(label, c.Next.At(original)) {
			edits = append(edits, cloudrun.Remove(at))
		}
	}
	return edits
}

// keepLostAttribution is for upstream's own bookkeeping: it reads a label that it
// set and that has gone as empty, and then plans to forget it.
func keepLostAttribution(c Change) []Edit {
	m := c.ResourceKeys(cloudrun.Labels)
	at := m.Managed.Key(attributionLabel)
	if state := c.State.At(at); m.IsSplit() && state.Exists() && state.IsEmpty() && c.Next.At(at).IsNull() {
		return cloudrun.Unsent(c.Keep(at))
	}
	return nil
}
