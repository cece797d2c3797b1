package inspect

import (
	"fmt"
	"path/filepath"
	"testing"

	rt "runshim/internal/repotest"
)

func TestUpstreams(t *testing.T) {
	require := func(name, source string) string {
		return fmt.Sprintf("terraform {\n required_providers {\n %s = { source = %q }\n }\n}\n", name, source)
	}
	const resource = `resource "google_x" "x" {}` + "\n"
	for _, c := range []struct{ file, content, want string }{
		{"main.tf", resource, "[google]"},
		{"main.tofu", `data "google_x" "x" { provider = google-beta }`, "[google-beta]"},
		{"main.tf.json", `{"resource": {"google_x": {"x": {}}}}`, "[google]"},
		{"main.tf", require("gcp", "registry.terraform.io/HashiCorp/google-beta"), "[google-beta]"},
		{"main.tf", require("google", "runshim.local/runshim/google") + resource, "[]"},
		{"main.tf", `resource "random_id" "x" {}`, "[]"},
		{"main.tf.bak", resource, "[]"},
	} {
		module := Module{Dir: t.TempDir()}
		rt.Write(t, filepath.Join(module.Dir, c.file), c.content)
		if got := fmt.Sprint(module.Upstreams()); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
