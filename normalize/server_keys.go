package normalize

var serverKeys = Rule{
	Name:    "server-keys",
	Summary: "Labels and annotations that the server adds to a v1 service",
	Doc: "Older upstream versions plan away keys that the server began to add after their release. These stay, " +
		"unless the configuration sets them:\n\n" +
		"- annotations: " + listKeys(serverKeyTables[annotations]) + "\n" +
		"- labels: " + listKeys(serverKeyTables[labels]) + "\n\n" +
		"Still shows: every other key. They are matched exactly, because many under `run.googleapis.com/` are settings.",
	plan: []step{func(c change) []edit {
		if !c.shape.knative || c.shape.mapping {
			return nil
		}
		return keepServerKeys(c)
	}},
}

var serverKeyTables = map[keyKind]map[string]string{
	annotations: {
		"serving.knative.dev/creator":       "",
		"serving.knative.dev/lastModifier":  "",
		"run.googleapis.com/operation-id":   "",
		"run.googleapis.com/urls":           "",
		"run.googleapis.com/ingress-status": "",
		"run.googleapis.com/ingress":        "all",
		"run.googleapis.com/sandbox":        "gvisor",
	},
	labels: {
		"cloud.googleapis.com/location":       "",
		"run.googleapis.com/lastUpdatedTime":  "",
		"run.googleapis.com/overrideAt":       "",
		"run.googleapis.com/startupProbeType": "",
	},
}

func keepServerKeys(c change) []edit {
	return append(
		c.keepKeys(annotations, exactly(serverKeyTables[annotations])),
		c.keepKeys(labels, exactly(serverKeyTables[labels]))...)
}
