package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var clientMarks = Rule{
	Name:    "client-marks",
	Summary: "The name and version that gcloud or the console left",
	Doc: "Unless the configuration sets them, these keep their live values, also beside a real change: `client` and " +
		"`client_version`, on the resource or its template; the annotations " + clientAnnotations.markdown() + "; and the label " +
		clientLabels.markdown() + ".\n\n" +
		"Still shows: a difference from a configured value and, with a [record](record.md), one that you delete from the configuration.",
	Plan: []Step{keepClientMarks},
	Examples: []Example{
		{State: `client = "gcloud", client_version = "1"`},
		{In: TemplateMetadata, Where: isV1Service, Config: `labels = {}`,
			State: `annotations = { "run.googleapis.com/client-name" = "gcloud" }, labels = { "client.knative.dev/nonce" = "x" }`},
		{State: `client = "gcloud"`, Config: `client = "terraform"`, Shows: true},
	},
}

var (
	clientAnnotations = keyTable{
		"run.googleapis.com/client-name":    "",
		"run.googleapis.com/client-version": "",
		"client.knative.dev/user-image":     "",
	}
	clientLabels = keyTable{"client.knative.dev/nonce": ""}
)

func keepClientMarks(c Change) []Edit {
	return asMarks(c, slices.Concat(
		keepOmitted(c, c.Shape.ClientPaths()...),
		keepKeys(c, cloudrun.Annotations, clientAnnotations.Has),
		keepKeys(c, cloudrun.Labels, clientLabels.Has),
	))
}

// BearsDeployMarks reports whether the state has a deploy tool's mark that the configuration does not set.
func BearsDeployMarks(c Change) bool {
	state := c.Shape.Settings(c.State)
	marks := slices.Concat(c.Shape.ClientPaths(), c.Shape.KeyPaths(cloudrun.Annotations, clientAnnotations.keys()...),
		c.Shape.KeyPaths(cloudrun.Labels, slices.Concat(clientLabels.keys(), deployKeys)...))
	return slices.ContainsFunc(marks, func(at value.Path) bool { return !state.At(at).IsEmpty() && !value.Same(state.At(at), c.Config.At(at)) })
}
