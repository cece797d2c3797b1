package normalize

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A shape says where a resource type keeps things. A nil path is a thing that
// the type lacks. Whether a field exists in the pinned upstream version, and
// whether it is a list or a set, comes from the values' types.
type shape struct {
	// metadata and templateMetadata are the blocks with labels and annotations.
	metadata, templateMetadata cty.Path
	// template is what a revision is made from.
	template cty.Path
	// spec is the block with the containers and volumes.
	spec cty.Path

	revision, autoRevision, resourceVersion cty.Path
	traffic                                 cty.Path
	scaling                                 []cty.Path

	// knative types show the server's bookkeeping among their own keys.
	knative bool
	// mapping is the type that has no update.
	mapping bool
	// serves says that the type has a port, a probe and traffic by default.
	serves bool

	defaults []fieldDefault
	// memory lists the default memory limits.
	memory []string
	// scalingMode is what an empty mode means.
	scalingMode string
}

var root = cty.Path{}

var shapes = map[string]*shape{
	"google_cloud_run_service": {
		metadata:         path("metadata.0"),
		templateMetadata: path("template.0.metadata.0"),
		template:         path("template.0"),
		spec:             path("template.0.spec.0"),
		revision:         path("template.0.metadata.0.name"),
		autoRevision:     path("autogenerate_revision_name"),
		resourceVersion:  path("metadata.0.resource_version"),
		traffic:          path("traffic"),
		knative:          true,
		serves:           true,
		memory:           []string{"512Mi", "256M"},
		defaults: []fieldDefault{
			{path("template.0.spec.0.container_concurrency"), []string{"80"}},
			{path("template.0.spec.0.timeout_seconds"), []string{"300"}},
			{path("template.0.metadata.0.annotations").IndexString("autoscaling.knative.dev/maxScale"), []string{"100", "1000"}},
		},
	},
	"google_cloud_run_domain_mapping": {
		metadata: path("metadata.0"),
		knative:  true,
		mapping:  true,
	},
	"google_cloud_run_v2_service": {
		metadata:         root,
		templateMetadata: path("template.0"),
		template:         path("template.0"),
		spec:             path("template.0"),
		revision:         path("template.0.revision"),
		traffic:          path("traffic"),
		scaling:          []cty.Path{path("scaling"), path("template.0.scaling")},
		serves:           true,
		memory:           []string{"512Mi"},
		scalingMode:      "AUTOMATIC",
		defaults: []fieldDefault{
			{path("ingress"), []string{"INGRESS_TRAFFIC_ALL"}},
			{path("scaling.0.max_instance_count"), []string{"100"}},
			{path("template.0.scaling.0.max_instance_count"), []string{"100"}},
			{path("template.0.max_instance_request_concurrency"), []string{"80"}},
			{path("template.0.timeout"), []string{"300s"}},
		},
	},
	"google_cloud_run_v2_job": {
		metadata:         root,
		templateMetadata: path("template.0"),
		template:         path("template.0"),
		spec:             path("template.0.template.0"),
		memory:           []string{"512Mi"},
		// max_retries is not here: its zero is a setting, and upstream fills in
		// its default.
		defaults: []fieldDefault{
			{path("template.0.task_count"), []string{"1"}},
			{path("template.0.template.0.timeout"), []string{"600s"}},
			{path("template.0.template.0.execution_environment"), []string{"EXECUTION_ENVIRONMENT_GEN2"}},
		},
	},
	"google_cloud_run_v2_worker_pool": {
		metadata:         root,
		templateMetadata: path("template.0"),
		template:         path("template.0"),
		spec:             path("template.0"),
		revision:         path("template.0.revision"),
		traffic:          path("instance_splits"),
		scaling:          []cty.Path{path("scaling")},
		memory:           []string{"512Mi"},
		scalingMode:      "MANUAL",
	},
}

// Types returns the resource types that the rules apply to, sorted.
func Types() []string { return slices.Sorted(maps.Keys(shapes)) }

// volumes returns the path of the volume list; none on a type without one.
func (s *shape) volumes() []cty.Path {
	if s.spec == nil {
		return nil
	}
	return []cty.Path{s.spec.GetAttr("volumes")}
}
