package emulator

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is a type of object.
type Kind string

// The kinds. Service and ServiceV1 are two views of one object, as in Cloud Run.
const (
	Service       Kind = "service"
	Job           Kind = "job"
	WorkerPool    Kind = "pool"
	ServiceV1     Kind = "v1"
	DomainMapping Kind = "mapping"

	jobV1 Kind = "v1 job" // gcloud's view of a Job
)

// A shape says where a kind keeps things, as gjson paths. An empty path means that it has no such thing.
type shape struct {
	metadata         string // ends in a dot unless empty, as do the next two
	templateMetadata string
	runtime          string // holds containers and volumes
	template         string
	revision         string
	traffic          string
	trafficStatuses  string
}

var shapes = map[Kind]shape{
	Service:    {"", "template.", "template.", "template", "template.revision", "traffic", "trafficStatuses"},
	WorkerPool: {"", "template.", "template.", "template", "template.revision", "instanceSplits", "instanceSplitStatuses"},
	Job:        {"", "template.", "template.template.", "template", "", "", ""},
	ServiceV1: {
		"metadata.", "spec.template.metadata.", "spec.template.spec.", "spec.template", "spec.template.metadata.name",
		"spec.traffic", "status.traffic",
	},
	jobV1:         {metadata: "metadata.", template: "spec.template"},
	DomainMapping: {metadata: "metadata."},
}

// Path turns a path that means the same in every kind into this kind's gjson path:
//
//	containers..., volumes..., revision
//	runtime.FIELD                          beside the containers
//	traffic...                             a pool's instance splits too
//	etag, lastModifier                     on v1, the resource version and an annotation
//	stage                                  the launch stage
//	image, env.NAME                        of the first container
//	secret.NAME                            the version of the secret behind that variable
//	label.KEY, annotation.KEY              KEY may hold dots
//	template.label.KEY, template.annotation.KEY
//
// Any other path is returned as it is.
func (k Kind) Path(path string) string {
	s, ok := shapes[k]
	if !ok {
		return path
	}
	head, rest, _ := strings.Cut(path, ".")
	switch head {
	case "containers", "volumes":
		return s.runtime + path
	case "image":
		return s.runtime + "containers.0.image"
	case "env":
		return s.runtime + `containers.0.env.#(name=="` + rest + `").value`
	case "secret":
		_, version := k.secretFields()
		return s.runtime + `containers.0.env.#(name=="` + rest + `").` + version
	case "runtime":
		return s.runtime + rest
	case "traffic":
		return cmp.Or(s.traffic, head) + strings.TrimPrefix(path, head)
	case "etag":
		if !k.isV2() {
			return "metadata.resourceVersion"
		}
	case "lastModifier":
		if !k.isV2() {
			return k.Path("annotation.serving.knative.dev/lastModifier")
		}
	case "revision":
		return s.revision
	case "stage":
		if k.isV2() {
			return "launchStage"
		}
		return k.Path("annotation." + launchStageKey)
	case "label", "annotation":
		return s.metadata + head + "s." + gjson.Escape(rest)
	case "template":
		if head, key, _ := strings.Cut(rest, "."); head == "label" || head == "annotation" {
			return s.templateMetadata + head + "s." + gjson.Escape(key)
		}
	}
	return path
}

func (k Kind) isV2() bool { return k == Service || k == Job || k == WorkerPool }

// secretFields returns where a variable keeps its secret's name and version.
func (k Kind) secretFields() (name, version string) {
	if k.isV2() {
		return "valueSource.secretKeyRef.secret", "valueSource.secretKeyRef.version"
	}
	return "valueFrom.secretKeyRef.name", "valueFrom.secretKeyRef.key"
}
