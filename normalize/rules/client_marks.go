package rules

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/rule"
)

var clientMarks = rule.Rule{
	Name:    "client-marks",
	Summary: "The name and version that gcloud or the console left",
	Doc: "Unless the configuration sets them, these keep their live values, also beside a real change: `client` and " +
		"`client_version`; the annotations " + clientAnnotations.Markdown() + "; and the label " +
		clientLabels.Markdown() + ".\n\n" +
		"Still shows: a difference from a configured value and, with a [record](record.md), one that you delete from the configuration.",
	Plan:  []rule.Step{keepClientMarks},
	Apply: []rule.Step{keepClientMarks},
	Examples: []rule.Example{
		{State: `client = "gcloud", client_version = "1"`},
		{In: rule.TemplateMetadata, Where: isV1Service, Config: `labels = {}`,
			State: `annotations = { "run.googleapis.com/client-name" = "gcloud" }, labels = { "client.knative.dev/nonce" = "x" }`},
		{State: `client = "gcloud"`, Config: `client = "terraform"`, Shows: true},
	},
}

var (
	clientAnnotations = rule.KeyTable{
		"run.googleapis.com/client-name":    "",
		"run.googleapis.com/client-version": "",
		"client.knative.dev/user-image":     "",
	}
	clientLabels = rule.KeyTable{"client.knative.dev/nonce": ""}
)

func keepClientMarks(c rule.Change) []rule.Edit {
	return c.Marks(slices.Concat(
		c.KeepOmitted(model.To("client"), model.To("client_version")),
		c.KeepKeys(model.Annotations, clientAnnotations.Has),
		c.KeepKeys(model.Labels, clientLabels.Has),
	))
}
