package main

import (
	"context"
	"fmt"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

// A fleet is a workload of Cloud Run services.
type fleet struct {
	services, variables int
	// deployed is set if a pipeline has changed each service since the apply.
	deployed bool
}

func (f fleet) prepare(_ context.Context, w *rig.Workspace, withRunshim bool) (func() error, error) {
	lifecycle := ""
	if f.deployed && !withRunshim {
		lifecycle = ignoreChanges
	}
	return func() error { return f.deploy(w.Emulator) }, w.Write("main.tf", provider(withRunshim, ignoreList)+f.resource(lifecycle))
}

func (f fleet) deploy(api *emulator.Emulator) error {
	if !f.deployed {
		return nil
	}
	for _, ref := range api.Refs() {
		err := api.Deploy(emulator.GitHubAction, ref,
			emulator.Change{Path: "image", JSON: `"us-docker.pkg.dev/demo/apps/app:2"`},
			emulator.Change{Path: "env.RELEASE", JSON: `"2"`})
		if err != nil {
			return err
		}
	}
	return nil
}

// The two ways to keep a deploy out of the plan.
const (
	ignoreList    = `ignore { fields = ["image", "env.RELEASE"] }`
	ignoreChanges = `lifecycle {
    ignore_changes = [
      client, client_version, template[0].revision, template[0].labels,
      template[0].containers[0].name, template[0].containers[0].image, template[0].containers[0].env,
    ]
  }`
)

func (f fleet) resource(lifecycle string) string {
	return fmt.Sprintf(`
resource "google_cloud_run_v2_service" "app" {
  count    = %d
  name     = "app-${count.index}"
  location = %q

  template {
    containers {
      image = "us-docker.pkg.dev/demo/apps/app:1"

      dynamic "env" {
        for_each = range(%d)
        content {
          name  = "SETTING_${env.value}"
          value = "value-${count.index}-${env.value}"
        }
      }
    }
  }
  %s
}
`, f.services, emulator.Location, f.variables, lifecycle)
}
