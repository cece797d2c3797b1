package rules

import "runshim/normalize/cloudrun"

var serverKeys = Rule{
	Name:    "server-keys",
	Summary: "Labels and annotations that the server adds by itself",
	Doc: "Older upstream versions plan away keys that the server began to add after their release, and v2 may show " +
		"one on the template. These stay, " +
		"unless the configuration sets them:\n\n" +
		"- annotations: " + serverKeyTables[cloudrun.Annotations].markdown() + "\n" +
		"- labels: " + serverKeyTables[cloudrun.Labels].markdown() + "\n\n" +
		"Still shows: every other key. They are matched exactly, because many under `run.googleapis.com/` are settings.",
	Plan:  []Step{on(hasTemplate, keepServerKeys)},
	Apply: []Step{on(isV2, leaveOutServerKeys)},
	Examples: []Example{
		{In: TemplateMetadata, Config: `labels = {}`, State: `labels = { "run.googleapis.com/startupProbeType" = "Default" }`},
		{In: TemplateMetadata, Where: isV1Service, Config: `annotations = { a = "b" }`,
			State: `annotations = { a = "b", "run.googleapis.com/operation-id" = "1", "run.googleapis.com/gpu-zonal-redundancy-disabled" = "false" }`},
		{In: TemplateMetadata, Where: isV1Service, Config: `annotations = {}`, Shows: true,
			State: `annotations = { "run.googleapis.com/ingress" = "internal", "run.googleapis.com/urls-x" = "1", "run.googleapis.com/gpu-zonal-redundancy-disabled" = "true" }`},
	},
}

var serverKeyTables = map[string]keyTable{
	cloudrun.Annotations: {
		"serving.knative.dev/creator":                      "",
		"serving.knative.dev/lastModifier":                 "",
		"run.googleapis.com/operation-id":                  "",
		"run.googleapis.com/urls":                          "",
		"run.googleapis.com/ingress-status":                "",
		"run.googleapis.com/ingress":                       "all",
		"run.googleapis.com/sandbox":                       "gvisor",
		"run.googleapis.com/gpu-zonal-redundancy-disabled": "false",
	},
	cloudrun.Labels: {
		"cloud.googleapis.com/location":       "",
		"run.googleapis.com/lastUpdatedTime":  "",
		"run.googleapis.com/overrideAt":       "",
		"run.googleapis.com/satisfiesPzs":     "",
		"run.googleapis.com/startupProbeType": "",
	},
}

func keepServerKeys(c Change) []Edit {
	return cloudrun.Unsent(append(
		keepKeys(c, cloudrun.Annotations, serverKeyTables[cloudrun.Annotations].Has),
		keepKeys(c, cloudrun.Labels, serverKeyTables[cloudrun.Labels].Has)...)...)
}

// leaveOutServerKeys is for the keys that a list or ignore_changes has kept. v2 refuses them in a request.
func leaveOutServerKeys(c Change) []Edit {
	edits := keepServerKeys(c)
	for i := range edits {
		edits[i].Value = nil
	}
	return edits
}
