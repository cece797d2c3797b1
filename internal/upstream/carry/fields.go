package carry

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// This file holds what is known of Cloud Run's fields, by their names in JSON.

// containerLists are where services and pools, jobs, and v1 services keep their containers.
var containerLists = []string{"template.containers", "template.template.containers", "spec.template.spec.containers"}

func containersOf(object gjson.Result) []gjson.Result {
	var containers []gjson.Result
	for _, path := range containerLists {
		containers = append(containers, object.Get(path).Array()...)
	}
	return containers
}

// identities holds, for each list, the sets of fields that tell its entries apart, the best first.
var identities = map[string][][]string{
	"env":               {{"name"}},
	"volumes":           {{"name"}},
	"templates":         {{"name"}},
	"httpHeaders":       {{"name"}},
	"volumeMounts":      {{"name", "mountPath"}, {"name"}},
	"ports":             {{"containerPort"}, {"name"}},
	"items":             {{"path"}},
	"networkInterfaces": {{"network", "subnetwork"}},
	"instanceSplits":    {{"type", "revision"}},
	"traffic":           {{"type", "revision", "latestRevision", "revisionName", "tag"}, {"tag"}},
}

var probes = []string{"startupProbe", "livenessProbe", "readinessProbe"}

// choices are the blocks that are of one of several kinds. An unknown field in one may be a
// kind that excludes the planned one, so a changed block keeps none.
var choices = append([]string{"volumes"}, probes...)

// notSettings are the fields at the top of an object that are never sent back.
var notSettings = []string{
	// Only the server sets these.
	"conditions", "createTime", "creator", "deleteTime", "etag", "executionCount", "expireTime", "generation",
	"instanceSplitStatuses", "lastModifier", "latestCreatedExecution", "latestCreatedRevision", "latestReadyRevision",
	"observedGeneration", "reconciling", "satisfiesPzs", "status", "terminalCondition", "threatDetectionEnabled",
	"trafficStatuses", "uid", "updateTime", "uri", "urls",
	// These tell Cloud Run to run a job.
	"runExecutionToken", "startExecutionToken",
}

// outputOfV1 matches what only the server sets further down in a v1 service.
var outputOfV1 = regexp.MustCompile(`metadata\.(creationTimestamp|deletion\w+)$|^spec\.traffic\.\d+\.url$`)

func isNoSetting(path string) bool {
	return slices.Contains(notSettings, path) || outputOfV1.MatchString(path)
}

var (
	// excludedBy holds, for a field, the one beside it that it cannot be sent with.
	excludedBy = map[string]string{
		"valueFrom":         "value",
		"networkInterfaces": "connector",
		"policy":            "useDefault",
	}
	// dependsOn holds, for a field, the one beside it that it means nothing without.
	dependsOn = map[string]string{
		"encryptionKeyRevocationAction": "encryptionKey",
		"encryptionKeyShutdownDuration": "encryptionKey",
		"gpuZonalRedundancyDisabled":    "nodeSelector",
	}
	// partsOfImage say how a container's image was built, and what it runs on.
	partsOfImage = []string{"baseImageUri", "sourceCode", "buildInfo", "buildConfig"}
)

// isOutdated reports whether an unknown field of a block does not fit what is sent beside it.
func isOutdated(block, field place) bool {
	if rival, ok := excludedBy[field.name]; ok {
		return !isZero(block.sent.Get(rival)) && isZero(block.live.Get(rival))
	}
	if name, ok := dependsOn[field.name]; ok {
		owner := block.child(name)
		return owner.isKnown() && !isZero(owner.live) && isZero(owner.sent)
	}
	return slices.Contains(partsOfImage, field.name) && block.live.Get("image").Str != block.sent.Get("image").Str
}

// isRuntimeOfLostBaseImage reports whether a field is the runtime class by which v1 asks for
// updates of base images, in a body that names none any more.
func isRuntimeOfLostBaseImage(f field, sent gjson.Result) bool {
	return f.path == "spec.template.spec.runtimeClassName" &&
		strings.Contains(f.json, "linux-base-image-update") &&
		!sent.Get(`spec.template.metadata.annotations.run\.googleapis\.com/base-images`).Exists()
}

// adapted returns the JSON of an unknown field. Cloud Run writes the container's port into
// its probes, so when that port changes, they are sent without it and get the new one.
func adapted(block, field place) string {
	json, before := field.live.Raw, portOf(block.live)
	if !slices.Contains(probes, field.name) || !block.child("ports").isKnown() || before == portOf(block.sent) {
		return json
	}
	for kind, action := range field.live.Map() {
		if action.Get("port").Int() == before {
			json, _ = sjson.Delete(json, gjson.Escape(kind)+".port") // The path is simple, so this cannot fail.
		}
	}
	return json
}

func portOf(container gjson.Result) int64 {
	const defaultPort = 8080
	return cmp.Or(container.Get("ports.0.containerPort").Int(), defaultPort)
}
