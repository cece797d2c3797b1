package acctest

import (
	"fmt"
	"strings"
)

// A kind says how one resource of testdata/kinds is spelt in a configuration.
type kind struct{ resourceType, image string }

var kindsByName = map[string]kind{
	"service": {"google_cloud_run_v2_service", "template[0].containers[0].image"},
	"job":     {"google_cloud_run_v2_job", "template[0].template[0].containers[0].image"},
	"pool":    {"google_cloud_run_v2_worker_pool", "template[0].containers[0].image"},
	"v1":      {"google_cloud_run_service", "template[0].spec[0].containers[0].image"},
}

// ignoreChanges sets ignore_changes on each kind in use. The entry "image" is the first container's.
func (s step) ignoreChanges(entries []string) {
	var file strings.Builder
	for _, name := range s.names("all") {
		kind := kindsByName[name]
		list := strings.ReplaceAll(strings.Join(entries, ", "), "image", kind.image)
		fmt.Fprintf(&file, "resource %q %q {\n  lifecycle {\n    ignore_changes = [%s]\n  }\n}\n", kind.resourceType, name, list)
	}
	s.Check(s.Write("lifecycle_override.tf", file.String()))
}
