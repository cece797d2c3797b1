package anytype

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

// validated has a provider, a Cloud Run type, another type and a data source to validate.
const validated = `
provider "google" {
  credentials = "key.json"
  runshim {}
}
resource "google_cloud_run_v2_job" "job" {
  name     = "job"
  location = "us-central1"
  template {
    template {
      containers { image = "example.com/app:1" }
    }
  }
}
resource "google_pubsub_topic" "events" { name = "events" }
data "google_iam_policy" "nobody" {}
`

// upstreamListens matches what upstream logs as it starts, in the folder that runshim made for it.
var upstreamListens = regexp.MustCompile(`plugin address: .*/runshim\d+/plugin\d+`)

func TestAPlanStartsUpstreamOnlyToPlan(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform115, tools.Terraform15, tools.OpenTofu111) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			r := newRoot(t, rig.Setup{CLI: cli, Upstream: smallUpstream, Plain: true})
			r.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
			r.Setenv("TF_LOG_PROVIDER", "debug")
			r.write("main.tf", validated)
			r.write("key.json", `{"type": "authorized_user", "token_uri": "`+r.Emulator.URL()+`/token"}`)
			starts := func(command string, want int) {
				t.Helper()
				log := r.On(rig.Runshim).TF(0, command).Stderr
				if got := len(upstreamListens.FindAllString(log, -1)); got != want {
					t.Errorf("%s started upstream %d times, want %d", command, got, want)
				}
			}
			starts("plan", 3)
			starts("plan", 1)
			starts("validate", 1)

			// Upstream takes credentials that are not a file's name for JSON.
			rt.Must(t, os.Remove(filepath.Join(r.Dir, "key.json")))
			r.Setenv("TF_LOG_PROVIDER", "")
			for _, command := range []string{"validate", "plan"} {
				r.fails([]string{command}, "JSON credentials are not valid", `credentials = "key.json"`)
			}
		})
	}
}
