package guard

import (
	"fmt"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestAdoptGuardsEveryConfigurationOfCloudRun(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.OpenTofu111, tools.Terraform115, tools.Terraform15) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			content := files{
				"providers.tf": `terraform {
  required_providers {
    preview = { source = "hashicorp/google-beta" }
  }
}

provider "preview" { alias = "eu" }

provider "google" { scopes = [
  "https://www.googleapis.com/auth/cloud-platform",
] }
`,
				"main.tf":       service("eu", "provider = preview.eu") + `module "child" { source = "./child" }`,
				"child/main.tf": service("plain") + service("beta", "provider = google-beta"),
			}
			guarded := "Guarded: google, preview, preview.eu"
			if cli.Product == tools.OpenTofu {
				content["regions.tofu"] = "provider \"google\" {\n alias = \"each\"\n for_each = toset([\"a\"])\n}" +
					service("each", `provider = google.each["a"]`)
				guarded = "Guarded: google, google.each, preview, preview.eu"
			}
			m := newMachine(t, rig.Setup{CLI: cli}, content)
			rt.Contains(t, m.OK("runshim adopt -auto-approve && $TF fmt -check providers.tf runshim.tf && runshim check --strict"), guarded)
			m.OK(apply)
			// Only a resource whose own configuration has the block is stopped.
			m.Set("image", "app:2")
			stops := strings.Count(m.Shell(1, "$TF plan").Unwrapped(), "Error: runshim stops")
			if want := len(m.Emulator.Refs()); stops != want {
				t.Errorf("%d of %d resources are stopped", stops, want)
			}
			m.Stops("runshim uninstall && "+apply, sentence)
		})
	}
}

// check's verdict on a child module's provider block must be what upstream then does.
func TestProviderBlocksInChildModules(t *testing.T) {
	t.Parallel()
	const call = "module \"child\" {\n source = \"./child\"\n %s\n}\n"
	for name, c := range map[string]struct {
		root, child string
		guarded     bool
	}{
		"its own":       {fmt.Sprintf(call, ""), `provider "google" { region = "us-central1" }`, false},
		"empty":         {fmt.Sprintf(call, ""), `provider "google" {}`, false},
		"empty, passed": {fmt.Sprintf(call, "providers = { google = google }"), `provider "google" {}`, true},
		"google is beta in the root": {
			fmt.Sprintf(call, "") + "terraform {\n required_providers {\n google = { source = \"hashicorp/google-beta\" }\n }\n}", "", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, rig.Setup{}, files{"main.tf": c.root, "terraform.tfvars": "", "child/main.tf": c.child + service("api")})
			said := m.OK("runshim adopt -auto-approve")
			if c.guarded {
				m.OK("runshim check --strict && " + apply)
				m.Set("image", "app:2")
				m.Stops(apply, "would undo a deploy")
			} else {
				rt.Contains(t, said, "child/main.tf:1: adopt does not edit provider google of module.child")
				m.Stops("runshim check --strict", "provider google of module.child has Cloud Run resources and no runshim block")
			}
		})
	}
}

func TestAnOverrideFileThatDisarmsTheBlockFailsCheck(t *testing.T) {
	t.Parallel()
	m := newMachine(t, rig.Setup{}, files{"main.tf": provider("") + service("api")})
	m.Stops("$TF init && $TF plan", "Unsupported block type")
	m.WriteFiles(files{"mine_override.tf.json": `{"provider": {"google": {"region": "us-central1"}}}`})
	m.OK("$TF plan")
	m.Stops("runshim install && runshim check", "mine_override.tf.json overrides provider google")
}
