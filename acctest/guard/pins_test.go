package guard

import (
	"fmt"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
)

var (
	pins = []string{"3.0.0", "3.51.0", "4.84.0", "5.42.0", "6.11.1", "6.13.0", "6.49.2", tools.LatestUpstream}
	clis = []tools.Tool{tools.Terraform115, tools.OpenTofu111, tools.Terraform15}
)

// The block holds the two spare arguments, and require adds the usual one.
const onEveryPin = `
provider "google" {
  source_repo_custom_endpoint     = "` + sentence + `"
  security_center_custom_endpoint = "` + sentence + `"
}

resource "google_cloud_run_domain_mapping" "site" {
  name     = "example.com"
  location = "us-central1"
  metadata { namespace = "demo-project" }
  spec { route_name = "api" }
}
`

func TestEveryPinRefusesTheGuard(t *testing.T) {
	t.Parallel()
	for i, pin := range pins {
		if testing.Short() && i > 0 && pin != tools.LatestUpstream {
			continue
		}
		for _, cli := range rig.Sample(clis...) {
			t.Run(fmt.Sprint(cli, "/", pin), func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, rig.Setup{CLI: cli, Upstream: pin}, files{"main.tf": onEveryPin})
				m.On(rig.Runshim).OK("runshim require && $TF plan -out=tfplan")
				for _, command := range []string{"$TF apply -auto-approve", "$TF apply tfplan"} {
					m.On(rig.Upstream).Stops(command, sentence,
						`"ml_engine_custom_endpoint" (`, `"source_repo_custom_endpoint" (`, `"security_center_custom_endpoint" (`)
				}
			})
		}
	}
}
