package acctest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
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

// deletable switches deletion_protection off on the kinds in use, where the pin has it.
func (s step) deletable([]string) {
	isProtected, err := upstreamIs(s.Mirror.Version, "upstream>=6")
	s.Check(err)
	if !isProtected {
		return
	}
	var file strings.Builder
	for _, name := range s.names("v2") {
		fmt.Fprintf(&file, "resource %q %q {\n  deletion_protection = false\n}\n", kindsByName[name].resourceType, name)
	}
	s.Check(s.Write("deletable_override.tf", file.String()))
}

// taint marks resources in the state file, as the CLI's taint would with a command for each.
func (s step) taint(args []string) {
	state := s.ReadFile(stateFile)
	resources := gjson.Get(state, "resources.#.name").Array()
	for _, name := range s.names(args[0]) {
		i := slices.IndexFunc(resources, func(resource gjson.Result) bool { return resource.Str == name })
		if i < 0 {
			s.Fatalf("the state has no resource named %q", name)
		}
		var err error
		state, err = sjson.Set(state, fmt.Sprintf("resources.%d.instances.0.status", i), "tainted")
		s.Check(err)
	}
	s.Check(s.Write(stateFile, state))
}
