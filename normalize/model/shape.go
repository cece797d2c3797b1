package model

import (
	"maps"
	"slices"
	"strconv"
)

// A Shape says where a resource type keeps things. A nil path is a thing that
// the type lacks. Whether a field exists in the pinned upstream version, and
// whether it is a list or a set, comes from the values' types.
type Shape struct {
	// Metadata and TemplateMetadata are the blocks with labels and annotations.
	Metadata, TemplateMetadata Path
	// Spec is the block with the containers and volumes.
	Spec Path

	Revision, AutoRevision Path
	Traffic                Path
	Scaling                []Path
	// Version is the attribute that the server changes with each write.
	Version Path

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
		Metadata:         To("metadata.0"),
		TemplateMetadata: To("template.0.metadata.0"),
		Spec:             To("template.0.spec.0"),
		Revision:         To("template.0.metadata.0.name"),
		AutoRevision:     To("autogenerate_revision_name"),
		Traffic:          To("traffic"),
		Version:          To("metadata.0.resource_version"),
		Knative:          true,
		Serves:           true,
	},
	"google_cloud_run_domain_mapping": {
		Metadata: To("metadata.0"),
		Knative:  true,
		Mapping:  true,
	},
	"google_cloud_run_v2_service": {
		Metadata:         Path{},
		TemplateMetadata: To("template.0"),
		Spec:             To("template.0"),
		Revision:         To("template.0.revision"),
		Traffic:          To("traffic"),
		Scaling:          []Path{To("scaling"), To("template.0.scaling")},
		Version:          To("etag"),
		Serves:           true,
	},
	"google_cloud_run_v2_job": {
		Metadata:         Path{},
		TemplateMetadata: To("template.0"),
		Spec:             To("template.0.template.0"),
		Version:          To("etag"),
	},
	"google_cloud_run_v2_worker_pool": {
		Metadata:         Path{},
		TemplateMetadata: To("template.0"),
		Spec:             To("template.0"),
		Revision:         To("template.0.revision"),
		Traffic:          To("instance_splits"),
		Scaling:          []Path{To("scaling")},
		Version:          To("etag"),
	},
}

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
func (s *Shape) Containers() Path { return s.Spec.To("containers") }

// Volumes returns the path of the list of volumes.
func (s *Shape) Volumes() Path { return s.Spec.To("volumes") }

// ContainersOf returns a resource's list of containers.
func (s *Shape) ContainersOf(resource *Value) *Value { return resource.At(s.Containers()) }

// MetadataBlocks returns the paths of the blocks with labels and annotations.
func (s *Shape) MetadataBlocks() []Path {
	if s.TemplateMetadata == nil {
		return []Path{s.Metadata}
	}
	return []Path{s.Metadata, s.TemplateMetadata}
}

// UID returns what tells an object from another that had its name.
func (s *Shape) UID(resource *Value) string { return resource.At(s.Metadata.To("uid")).Text() }

// Generation returns the number of writes that an object has had, or 0 if unknown.
func (s *Shape) Generation(resource *Value) int64 {
	n, _ := strconv.ParseInt(resource.At(s.Metadata.To("generation")).Text(), 10, 64)
	return n
}
