package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestValidateOtherTypes(t *testing.T) {
	type attributes = map[string]cty.Type
	texts := cty.Map(cty.String)
	types := attributes{
		"google_cloud_run_v2_job": cty.Object(attributes{"labels": texts}),
		"google_compute_disk":     cty.Object(attributes{"name": cty.String, "zone": cty.String, "image": cty.String, "labels": texts}),
		"google_compute_firewall": cty.Object(attributes{"name": cty.String, "allow": cty.Set(cty.Object(attributes{"protocol": cty.String}))}),
		"google_project_service":  cty.Object(attributes{"service": cty.String}),
	}
	pin := Pin{slices.Collect(maps.Keys(types)), types}
	const disk, firewall, service, job = `"google_compute_disk"`, `"google_compute_firewall"`, `"google_project_service"`, `"google_cloud_run_v2_job"`
	for _, c := range []struct{ types, fields, more, want string }{
		{disk, `"name", "zone", "image", "labels[\"a-*\"]"`, `names = ["projects/p/My_Disk"]`, ""},
		{disk, `"*"`, `labels = { Env = "Prod" }`, ""},
		{disk + "," + firewall, `"zone", "allow"`, "", ""},
		{disk + "," + job, `"labels.team", "env.RELEASE"`, "", ""},
		{`"google_compute_disc"`, `"zone"`, "", `.hcl:2: unknown resource type "google_compute_disc". Did you mean "google_compute_disk"?`},
		{`"google_cloud_run_v2_jb"`, `"image"`, "", `Did you mean "google_cloud_run_v2_job"?`},
		{disk, `"zoen"`, "", `.hcl:3: for google_compute_disk: unknown field "zoen". Did you mean "zone"?`},
		{disk, `"env.RELEASE"`, "", `unknown field "env.RELEASE"`},
		{disk, `"name, zone"`, "", `field "name, zone" is no attribute path`},
		{disk, `""`, "", `field "" is no attribute path`},
		{disk, `"*"`, `except = ["lables"]`, `.hcl:4: for google_compute_disk: unknown field "lables". Did you mean "labels"?`},
		{firewall, `"allow[0].protocol"`, "", `a path cannot lead into a set, since its entries have no key or position. List the whole of it: "allow"`},
		{firewall, `"allow"`, `labels = { env = "prod" }`, `.hcl:4: google_compute_firewall has no labels`},
		{service, `"service"`, `names = ["api"]`, `.hcl:4: google_project_service has no name`},
		{service + "," + job, `"image"`, "", `.hcl:3: google_project_service has none of the list's fields`},
	} {
		s, err := included(t, fmt.Sprintf("ignore {\ntypes = [%s]\nfields = [%s]\n%s\n}", c.types, c.fields, c.more))
		if err != nil || s.Warnings != nil {
			t.Fatalf("%+v: %v, %q", c, err, s.Warnings)
		}
		if err := s.Validate(pin); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
	untyped, _ := included(t, `ignore { fields = ["zone"] }`)
	if err := untyped.Validate(pin); !strings.Contains(fmt.Sprint(err), "give its type in types") {
		t.Errorf("without types: got %v", err)
	}
}
