package status

import (
	"strings"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const nightlyRoot = `provider "google" {
  runshim { trusted_images = ["gcr.io/demo/*"] }
}

resource "google_cloud_run_v2_service" "kept" {
  name     = "kept"
  location = "us-central1"
  template {
    containers { image = "gcr.io/demo/app:1" }
  }
  lifecycle { ignore_changes = [template[0].containers[0].image] }
}

resource "google_cloud_run_v2_service" "bare" {
  name     = "bare"
  location = "us-central1"
  template {
    containers { image = "gcr.io/demo/app:1" }
  }
}
`

// Each cause alone makes the job fail, and its end makes the job pass again.
func TestTheNightlyJob(t *testing.T) {
	t.Parallel()
	m := rootModule{machine.New(t, rig.Setup{Upstream: machine.SmallUpstream}, machine.Files{"main.tf": nightlyRoot})}
	m.TF(0, "init")
	m.On(rig.Runshim).TF(0, "apply", "-auto-approve")
	nightly := func(status int, ending string) {
		t.Helper()
		if got := m.Runshim(status, "status", "--recursive", "--detailed-exitcode").Stdout; !strings.HasSuffix(got, ending+"\n") {
			t.Errorf("want the ending %q:\n%s", ending, got)
		}
	}
	deploy := func(name, image string) {
		t.Helper()
		rt.Must(t, m.Emulator.Deploy(emulator.Gcloud, service(name), set("image", image)))
	}

	m.edit("kept", set("image", "docker.io/stranger/miner:1"))
	nightly(2, "1 resource needs attention:\n  kept: untrusted image, a plan stops")

	deploy("kept", "gcr.io/demo/app:2")
	rt.Must(t, m.Emulator.FailLastWrite(service("kept")))
	nightly(2, "1 resource needs attention:\n  kept: not ready")

	deploy("kept", "gcr.io/demo/app:3")
	m.edit("bare", set("env.DEBUG", "1"))
	nightly(2, "1 resource needs attention:\n  bare: drift that nothing keeps")

	m.edit("bare", remove("env.DEBUG"))
	deploy("bare", "gcr.io/demo/app:2")
	nightly(2, "1 resource needs attention:\n  bare: a plan stops, drift that nothing keeps")

	deploy("bare", "gcr.io/demo/app:1")
	nightly(0, "Root modules: 1 succeeded, 0 failed.\nAll is ready, and the next apply keeps every difference shown.")

	// A root module that cannot be planned is a failure, and then nothing is vouched for.
	m.WriteFiles(machine.Files{"new/main.tf": nightlyRoot})
	nightly(1, "Root modules: 1 succeeded, 1 failed (new).")
}
