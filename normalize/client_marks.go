package normalize

import "slices"

var clientMarks = Rule{
	Name:    "client-marks",
	Summary: "The name and version that gcloud or the console left",
	Doc: "Unless the configuration sets them, these keep their live values, also beside a real change: `client` and " +
		"`client_version`; the annotations " + listKeys(clientAnnotations) + "; and the label " +
		listKeys(clientLabels) + ".\n\n" +
		"Still shows: a difference from a configured value. Deleting one from the configuration leaves it live.",
	plan:  []step{keepClientMarks},
	apply: []step{keepClientMarks},
}

var (
	clientAnnotations = map[string]string{
		"run.googleapis.com/client-name":    "",
		"run.googleapis.com/client-version": "",
		"client.knative.dev/user-image":     "",
	}
	clientLabels = map[string]string{"client.knative.dev/nonce": ""}
)

func keepClientMarks(c change) []edit {
	return slices.Concat(
		c.keepUnconfigured(path("client"), path("client_version")),
		c.keepKeys(annotations, exactly(clientAnnotations)),
		c.keepKeys(labels, exactly(clientLabels)),
	)
}
