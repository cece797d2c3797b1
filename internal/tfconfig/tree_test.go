package tfconfig

import (
	"fmt"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
	"runshim/internal/tfcli"
)

func load(t *testing.T, flavor tfcli.Flavor, files map[string]string) *Node {
	t.Helper()
	rt.New(t)
	for name, text := range files {
		rt.Write(t, name, text)
	}
	root := new(Loader).Load(".", flavor, ".terraform")
	rt.Must(t, root.Faults())
	return root
}

func job(label, body string) string {
	return fmt.Sprintf("resource \"google_cloud_run_v2_job\" %q {\n%s\n}\n", label, body)
}

func TestProviderOfFollowsCallsToTheConfiguration(t *testing.T) {
	root := load(t, tfcli.Terraform, map[string]string{
		"main.tf": `
terraform {
  required_providers {
    gcp = { source = "registry.terraform.io/hashicorp/google" }
  }
}
provider "gcp" { alias = "eu" }
module "inherits" { source = "./plain" }
module "passed" {
  source    = "./outer"
  providers = { google = gcp.eu }
}
module "own" { source = "./own" }
module "fetched" { source = "acme/app/google" }
module "absent" { source = "acme/app/google" }
` + job("beta", "provider = google-beta"),
		"plain/main.tf":                   job("a", ""),
		"outer/main.tf":                   "provider \"google\" {}\n" + `module "inner" { source = "../plain" }`,
		"own/main.tf":                     "provider \"google\" { region = \"a\" }\n" + job("a", ""),
		".terraform/modules/modules.json": `{"Modules": [{"Key": "fetched", "Dir": "plain"}, {"Key": "absent", "Dir": "gone"}]}`,
	})
	var got []string
	for _, module := range root.All() {
		for _, resource := range module.CloudRun {
			provider, owner := module.ProviderOf(resource)
			got = append(got, fmt.Sprint(module.Address, " ", module.Downloaded, ": ", owner.Qualify(provider.String())))
		}
	}
	want := []string{" false: google-beta", "module.inherits false: gcp", "module.passed.module.inner false: gcp.eu", "module.own false: module.own.google", "module.fetched true: gcp", "module.absent"}
	if diff := cmp.Diff(want, append(got, root.MissingModules()...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOverridesOfAnyNameAndFormat(t *testing.T) {
	const block, other = "provider \"google\" {\nrunshim {}\n}\n", `provider "google" { region = "a" }`
	for name, c := range map[string]struct {
		text            string
		terraform, tofu bool
	}{
		"override.tf":          {other, true, true},
		"a_override.tf.json":   {`{"provider": {"google": {}}}`, true, true},
		"override.tofu":        {other, false, true},
		"a_override.tofu.json": {`{"provider": {"google": [{}]}}`, false, true},
		"alias_override.tf":    {`provider "google" { alias = "eu" }`, false, false},
		"locals_override.tf":   {`locals {}`, false, false},
		".a_override.tf":       {other, false, false},
	} {
		for flavor, want := range map[tfcli.Flavor]bool{tfcli.Terraform: c.terraform, tfcli.OpenTofu: c.tofu} {
			provider := load(t, flavor, map[string]string{"z.tf": block, name: c.text}).Providers[0]
			if _, ok := provider.Runshim(); !ok || (len(provider.Overrides()) == 1) != want {
				t.Errorf("%s under %s: block %t, overrides %d", name, flavor, ok, len(provider.Overrides()))
			}
		}
	}
}

func TestAFileIsParsedOnce(t *testing.T) {
	load(t, tfcli.Terraform, map[string]string{"app/main.tf": job("a", ""), "a/main.tf": `module "m" { source = "../app" }`, "b/b.tf": ""})
	rt.Must(t, os.Symlink("../app/main.tf", "b/linked.tf"))
	var loader Loader
	first := loader.Load("a", BothCLIs, "").Children[0].Files[0]
	for _, again := range []*File{loader.Load("a", tfcli.OpenTofu, "").Children[0].Files[0], loader.Read("b", tfcli.Terraform).Files[1]} {
		if again.Content != first.Content {
			t.Errorf("%s was parsed again", again.Name)
		}
	}
}
