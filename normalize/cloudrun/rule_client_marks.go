package cloudrun

import (
	"slices"

	"runshim/normalize/value"
)

var clientMarks = Rule{
	Name:    "client-marks",
	Summary: "The name and version that gcloud or the console left",
	Doc: "Unless the configuration sets them, these keep their live values, also beside a real change: `client` and " +
		"`client_version`, on the resource or its template; the annotations " + clientAnnotations.markdown() + "; and the label " +
		clientLabels.markdown() + ".\n\n" +
		"Still shows: a difference from a configured value and, with a [record](record.md), one that you delete from the configuration.",
	Plan:  []Step{keepClientMarks},
	Apply: []Step{keepClientMarks},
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

// clientPaths returns where a v2 type may have a client's name and version.
func (s *Shape) clientPaths() []value.Path {
	var paths []value.Path
	for _, block := range s.metadataBlocks() {
		paths = append(paths, block.To("client"), block.To("client_version"))
	}
	return paths
}

func keepClientMarks(c Change) []Edit {
	return c.asMarks(slices.Concat(
		c.keepOmitted(c.Shape.clientPaths()...),
		c.keepKeys(annotations, clientAnnotations.Has),
		c.keepKeys(labels, clientLabels.Has),
	))
}
