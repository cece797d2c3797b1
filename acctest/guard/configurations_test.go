package guard

import (
	"fmt"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

var aliasEU = `provider "google" { alias = "eu" }` + service("eu", "provider = google.eu")

// Upstream names each configuration that it refuses, so one run shows that each is guarded.
func TestEveryConfigurationIsGuarded(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(clis...) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			cloud := emulator.Start(emulator.Options{})
			t.Cleanup(cloud.Close)
			content := files{
				"providers.tf": fmt.Sprintf(`
terraform {
  required_providers {
    preview = { source = "hashicorp/google-beta" }
  }
}
provider "google" {
  alias                     = "own"
  ml_engine_custom_endpoint = "%s/v1/"
}`, cloud.URL()),
				"providers.tf.json": `{"provider": {"preview": {"alias": "eu"}}}`,
				"main.tf": service("own", "provider = google.own") + service("eu", "provider = preview.eu") +
					`module "child" { source = "./child" }`,
				"child/main.tf": service("plain") + service("beta", "provider = google-beta"),
			}
			refused := []string{`/google"],`, `/google"].own,`, `/google-beta"],`, `/google-beta"].eu,`}
			if cli.Product == tools.OpenTofu {
				content["regions.tofu"] = "provider \"google\" {\n alias = \"each\"\n for_each = toset([\"a\"])\n}" +
					service("each", `provider = google.each["a"]`)
				refused = append(refused, `/google"].each`)
			}
			m := deployed(t, rig.Setup{CLI: cli, Emulator: cloud}, content)
			m.Quiet("runshim check && $TF fmt -check runshim_override.* && $TF plan")
			clone(t, m).Stops("$TF init && $TF validate && "+apply, append(refused, "The configuration is valid", sentence)...)
		})
	}
}

func TestAnAliasOrBetaAloneIsGuarded(t *testing.T) {
	t.Parallel()
	for _, text := range []string{aliasEU, service("beta", "provider = google-beta")} {
		newMachine(t, rig.Setup{}, files{"main.tf": text}).Stops("runshim require && $TF init && "+apply, sentence)
	}
}

func TestANewAliasIsNamedUntilItIsGuarded(t *testing.T) {
	t.Parallel()
	m := deployed(t, rig.Setup{}, oneService())
	m.WriteFiles(files{"eu.tf": aliasEU})
	m.Stops("runshim check", "the guard misses provider google.eu")
	rt.Contains(t, m.OK(apply), `/google"].eu, on eu.tf line 1`, "the guard misses this provider configuration")
	m.Quiet("runshim require && runshim check && $TF plan")
}

// check's verdict on a child module's blocks must be what upstream then does.
func TestProviderBlocksInChildModules(t *testing.T) {
	t.Parallel()
	const call = "module \"child\" {\n source = \"./child\"\n %s\n}\n"
	for name, c := range map[string]struct {
		root, child string
		guarded     bool
	}{
		"its own":         {fmt.Sprintf(call, ""), `provider "google" { region = "us-central1" }`, false},
		"empty":           {fmt.Sprintf(call, ""), `provider "google" {}`, false},
		"empty, passed":   {fmt.Sprintf(call, "providers = { google = google }"), `provider "google" {}`, true},
		"guarded by hand": {fmt.Sprintf(call, ""), `provider "google" { ml_engine_custom_endpoint = "` + sentence + `" }`, true},
		"google is beta in the root": {
			fmt.Sprintf(call, "") + "terraform {\n required_providers {\n google = { source = \"hashicorp/google-beta\" }\n }\n}", "", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, rig.Setup{}, files{"main.tf": c.root, "child/main.tf": c.child + service("api")})
			if c.guarded {
				m.OK("runshim require")
				m.Stops("$TF init && $TF plan", sentence)
			} else {
				m.Stops("runshim require", "child/main.tf:1: the guard cannot reach provider google of module.child")
				m.OK("$TF init && $TF plan")
			}
		})
	}
}
