// Package cloudrun holds what the engine knows of Cloud Run: where each type
// keeps things, the words for fields, what belongs together, and which container is
// which. It also has the Change that rules and lists look at, and the edits that they make.
package cloudrun

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/value"
)

// A Shape says where a resource type keeps things. A nil path is a thing that
// the type lacks. Whether a field exists in the pinned upstream version, and
// whether it is a list or a set, comes from the values' types.
type Shape struct {
	// Metadata and TemplateMetadata are the blocks with labels and annotations.
	Metadata, TemplateMetadata value.Path
	// Spec is the block with the containers and volumes.
	Spec value.Path

	Revision, AutoRevision value.Path
	// Traffic is the list of targets, and TargetRevision the attribute in which one names its revision.
	Traffic        value.Path
	TargetRevision string
	// TrafficStatuses is the list of the targets that are in effect.
	TrafficStatuses value.Path
	Scaling         []value.Path
	// Tokens are the attributes whose value starts one run of a job.
	Tokens []value.Path
	// Version is the attribute that the server changes with each write.
	Version value.Path
	// Conditions is the list that says whether the object is ready. LatestCreated and
	// LatestReady name revisions.
	Conditions, LatestCreated, LatestReady value.Path

	// Knative types, those of API v1, show the server's bookkeeping among their
	// own keys, and refuse a write with a stale Version.
	Knative bool
	// Mapping is the type that has no update.
	Mapping bool
	// Serves says that the type has a port, a probe and traffic by default.
	Serves bool

	// outputs holds the attributes that only the server sets: see ShapeOf.
	outputs map[string]bool
}

var shapes = map[string]Shape{
	"google_cloud_run_service": {
		Metadata:         value.To("metadata.0"),
		TemplateMetadata: value.To("template.0.metadata.0"),
		Spec:             value.To("template.0.spec.0"),
		Revision:         value.To("template.0.metadata.0.name"),
		AutoRevision:     value.To("autogenerate_revision_name"),
		Traffic:          value.To("traffic"),
		TargetRevision:   "revision_name",
		TrafficStatuses:  value.To("status.0.traffic"),
		Version:          value.To("metadata.0.resource_version"),
		Conditions:       value.To("status.0.conditions"),
		LatestCreated:    value.To("status.0.latest_created_revision_name"),
		LatestReady:      value.To("status.0.latest_ready_revision_name"),
		Knative:          true,
		Serves:           true,
	},
	"google_cloud_run_domain_mapping": {
		Metadata:   value.To("metadata.0"),
		Conditions: value.To("status.0.conditions"),
		Knative:    true,
		Mapping:    true,
	},
	"google_cloud_run_v2_service": {
		Metadata:         value.Path{},
		TemplateMetadata: value.To("template.0"),
		Spec:             value.To("template.0"),
		Revision:         value.To("template.0.revision"),
		Traffic:          value.To("traffic"),
		TargetRevision:   "revision",
		TrafficStatuses:  value.To("traffic_statuses"),
		Scaling:          []value.Path{value.To("scaling"), value.To("template.0.scaling")},
		Version:          value.To("etag"),
		Conditions:       value.To("terminal_condition"),
		LatestCreated:    value.To("latest_created_revision"),
		LatestReady:      value.To("latest_ready_revision"),
		Serves:           true,
	},
	"google_cloud_run_v2_job": {
		Metadata:         value.Path{},
		TemplateMetadata: value.To("template.0"),
		Spec:             value.To("template.0.template.0"),
		Tokens:           []value.Path{value.To("start_execution_token"), value.To("run_execution_token")},
		Version:          value.To("etag"),
		Conditions:       value.To("terminal_condition"),
	},
	"google_cloud_run_v2_worker_pool": {
		Metadata:         value.Path{},
		TemplateMetadata: value.To("template.0"),
		Spec:             value.To("template.0"),
		Revision:         value.To("template.0.revision"),
		Traffic:          value.To("instance_splits"),
		TargetRevision:   "revision",
		TrafficStatuses:  value.To("instance_split_statuses"),
		Scaling:          []value.Path{value.To("scaling")},
		Version:          value.To("etag"),
		Conditions:       value.To("terminal_condition"),
		LatestCreated:    value.To("latest_created_revision"),
		LatestReady:      value.To("latest_ready_revision"),
	},
}

// Layout says which blocks have keys, and what belongs together, on every type.
var Layout = value.Layout{
	"containers":           {Key: []string{"name"}, Role: value.Host},
	"sandboxes":            {Role: value.Group},
	"templates":            {Key: []string{"name"}, Role: value.Host},
	"env":                  {Key: []string{"name"}, Role: value.Whole},
	"volumes":              {Key: []string{"name"}, Role: value.Choice},
	"volume_mounts":        {Key: []string{"name", "mount_path"}},
	"traffic":              {Role: value.Sum},
	"instance_splits":      {Role: value.Sum},
	"scaling":              {Role: value.Group},
	"metadata":             {Role: value.Group},
	"resources":            {Role: value.Loose},
	"startup_probe":        {Role: value.Choice},
	"liveness_probe":       {Role: value.Choice},
	"readiness_probe":      {Role: value.Choice},
	"vpc_access":           {Role: value.Choice, Alternatives: []string{"connector"}},
	"binary_authorization": {Role: value.Choice, Alternatives: []string{"use_default", "policy"}},
}

// FromCty reads a resource of the schema's type ty, or of value.SetsAsLists(ty).
func FromCty(v cty.Value, ty cty.Type) *value.Value { return Layout.FromCty(v, ty) }

// Types returns the resource types that have a shape, sorted.
func Types() []string { return slices.Sorted(maps.Keys(shapes)) }

// ShapeOf returns the shape of one of Types. Outputs are the attributes that the
// pinned schema lets only the server set, each as its names joined by dots:
// "metadata.generation".
func ShapeOf(resourceType string, outputs []string) *Shape {
	s := shapes[resourceType]
	s.outputs = make(map[string]bool, len(outputs))
	for _, output := range outputs {
		s.outputs[output] = true
	}
	return &s
}

// Containers returns the path of the list of containers.
func (s *Shape) Containers() value.Path { return s.Spec.To("containers") }

// Sandboxes returns the path of the list of sandbox templates. A sandbox has a name,
// an image, variables and mounts, as a container has, but always goes by its name.
func (s *Shape) Sandboxes() value.Path { return s.Spec.To("sandboxes.0.templates") }

// Volumes returns the path of the list of volumes.
func (s *Shape) Volumes() value.Path { return s.Spec.To("volumes") }

// ContainersOf returns a resource's list of containers.
func (s *Shape) ContainersOf(resource *value.Value) *value.Value { return resource.At(s.Containers()) }

// MetadataBlocks returns the paths of the blocks with labels and annotations.
func (s *Shape) MetadataBlocks() []value.Path {
	if s.TemplateMetadata == nil {
		return []value.Path{s.Metadata}
	}
	return []value.Path{s.Metadata, s.TemplateMetadata}
}

// IsV1Service reports whether the type is the service of API v1.
func (s *Shape) IsV1Service() bool { return s.Knative && !s.Mapping }

// ClientPaths returns where a v2 type may have a client's name and version.
func (s *Shape) ClientPaths() []value.Path {
	var paths []value.Path
	for _, block := range s.MetadataBlocks() {
		paths = append(paths, block.To("client"), block.To("client_version"))
	}
	return paths
}
