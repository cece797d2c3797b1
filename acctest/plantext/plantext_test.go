package plantext_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/plantext"
)

const plan = `
  # google_cloud_run_v2_job.drifted has changed
  ~ resource "google_cloud_run_v2_job" "drifted" {
      + client = "gcloud"
    }

Terraform will perform the following actions:

  # module.app.google_cloud_run_v2_service.api will be updated in-place
  ~ resource "google_cloud_run_v2_service" "api" {
      - client = "gcloud" -> null
        id     = "api"
        # (27 unchanged attributes hidden)

      ~ template {
          ~ labels = {
              - "example.com/team" = "a" -> null
                "kept"             = "b"
            }

          ~ containers {
              ~ args = [
                  + "--fast",
                    "--safe",
                ]

              + env {
                  # At least one attribute in this block is (or was) sensitive,
                  # so its contents will not be displayed.
                }
            }
          + empty_dir {}
        }
    }

  # google_cloud_run_domain_mapping.www must be replaced
-/+ resource "google_cloud_run_domain_mapping" "www" {
      ~ metadata {
          ~ terraform_labels = { # forces replacement
              + "team" = "web"
            }
          ~ generation       = 1 -> (known after apply)
        }
    }

Changes to Outputs:
  + url = "https://example.com"
`

func TestParse(t *testing.T) {
	got := map[string][]string{}
	for _, r := range plantext.Parse(plan) {
		for _, change := range r.Changes {
			got[r.Address+" "+r.Action] = append(got[r.Address+" "+r.Action], change.String())
		}
	}
	want := map[string][]string{
		"module.app.google_cloud_run_v2_service.api will be updated in-place": {
			`- client = "gcloud" -> null`,
			`- template.labels.example.com/team = "a" -> null`,
			`+ template.containers.args = "--fast"`,
			`+ template.containers.env`,
			`+ template.empty_dir = {}`,
		},
		"google_cloud_run_domain_mapping.www must be replaced": {
			`+ metadata.terraform_labels.team = "web"`,
			`~ metadata.generation = 1 -> (known after apply)`,
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
