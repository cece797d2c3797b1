package cli

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	rt "runshim/internal/repotest"
)

const (
	aService      = `resource "google_cloud_run_v2_service" "api" {}` + "\n"
	emptyBlock    = "provider \"google\" {\n  runshim {}\n}\n"
	blockWithList = `provider "google" {
  runshim {
    share { fields = ["image"] }
    ignore {
      fields = ["traffic", "env.A"]
      names  = var.rolled_out
      labels = { env = "prod" }
    }
    dynamic "allow" {
      for_each = var.open
      content { fields = [allow.value] }
    }
    allow { fields = [] }
  }
}
`
)

func TestCheckListsTheBlockAndCountsItAsAGuard(t *testing.T) {
	for name, save := range map[string]*strings.Replacer{
		"LF": strings.NewReplacer(), "BOM and CRLF": strings.NewReplacer("\n", "\r\n", "provider", "\ufeffprovider"),
	} {
		t.Run(name, func(t *testing.T) {
			installed(t)
			writeAll(t, textByName{
				"main.tf":    save.Replace(blockWithList + aService),
				"eu.tf.json": `{"provider": {"google": {"alias": "eu", "runshim": {"share": {"fields": ["image"], "names": "${var.eu}"}}}}}`,
			})
			stdout, stderr := invoke(t, 0, "check", "--strict")
			rt.Contains(t, stdout, `
  main.tf:3: share image (provider: google)
  main.tf:4: ignore traffic, env.A (names: var.rolled_out) (labels: env=prod) (provider: google)
  main.tf:11: dynamic allow [allow.value] (provider: google)
  main.tf:13: allow [] (provider: google)
  eu.tf.json:1: share image (names: "${var.eu}") (provider: google.eu)
Guarded: google, google.eu
`)
			if stderr != "" {
				t.Error(stderr)
			}
			stdout, _ = invoke(t, 0, "check", "--json")
			const want = `[{"complete": true, "configurations": ["google", "google.eu"]}, [],
				{"kind": "ignore", "form": "provider_block", "file": "main.tf", "line": 4, "provider": "google",
				 "fields": ["traffic", "env.A"], "labels": {"env": "prod"}, "expressions": {"names": "var.rolled_out"}}]`
			if diff := cmp.Diff(gjson.Parse(want).Value(), gjson.Get(stdout, "root_modules.0.[guard,settings_files,lists.1]").Value()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}

			_, stderr = invoke(t, 0, "uninstall")
			rt.Contains(t, stderr, "the block must go too:\n  main.tf:2\n  eu.tf.json:1\n", "main.tf:3: share image")
			if _, stderr = invoke(t, 0, "install"); stderr != "" {
				t.Error(stderr)
			}
		})
	}
}

func TestCheckAndStrict(t *testing.T) {
	const (
		euService = `resource "google_cloud_run_v2_job" "eu" { provider = google.eu }` + "\n"
		eu        = `provider "google" { alias = "eu" }` + "\n"
		override  = `provider "google" { region = "x" }`
	)
	for name, c := range map[string]struct {
		files         textByName
		plain, strict int
		want          string
	}{
		"no Cloud Run":           {textByName{"main.tf": `resource "google_storage_bucket" "a" {}`}, 0, 0, ""},
		"lists for others":       {textByName{"main.tf": `resource "google_storage_bucket" "a" {}`, settingsFile: `share { fields = ["image"] }`}, 0, 0, ""},
		"an empty block":         {textByName{"main.tf": emptyBlock + aService}, 0, 0, ""},
		"an alias for others":    {textByName{"main.tf": emptyBlock + aService + eu}, 0, 0, ""},
		"no block":               {textByName{"main.tf": aService}, 0, 1, "provider google has Cloud Run resources and no runshim block"},
		"an overridden provider": {textByName{"main.tf": aService, "override.tf": override}, 0, 1, "Move what override.tf sets"},
		"in a child module":      {textByName{"main.tf": calls("./app"), "app/main.tf": aService}, 0, 1, "Run `runshim adopt`"},
		"an alias without one":   {textByName{"main.tf": emptyBlock + eu + euService}, 0, 1, "provider google.eu has Cloud Run resources"},
		"a child's own provider": {textByName{"main.tf": emptyBlock + calls("./app"), "app/main.tf": override + "\n" + aService}, 0, 1, "provider google of module.a has"},
		"a module is missing":    {textByName{"main.tf": calls("example/app/google")}, 0, 1, "module.a is not installed"},
		"a file is broken":       {textByName{"main.tf": "resource {"}, 0, 1, "main.tf:1"},
		"a warning":              {textByName{"main.tf": includesTheFile, settingsFile: `disable = ["all"]`}, 0, 1, "--strict allows no warning"},
		"an override file":       {textByName{"main.tf": emptyBlock, "local_override.tf": override}, 1, 1, "local_override.tf overrides provider google"},
		"a misspelt field":       {textByName{"main.tf": strings.Replace(blockWithList, "image", "imgae", 1)}, 1, 1, `main.tf:3: unknown field "imgae". Did you mean "image"?`},
	} {
		t.Run(name, func(t *testing.T) {
			installed(t)
			writeAll(t, c.files)
			invoke(t, c.plain, "check")
			_, stderr := invoke(t, c.strict, "check", "--strict")
			rt.Contains(t, stderr, c.want)
			if stdout, _ := invoke(t, c.strict, "check", "--strict", "--json"); gjson.Get(stdout, "root_modules.0.ok").Bool() != (c.strict == 0) {
				t.Error(stdout)
			}
		})
	}
}

func TestMirrorNamesTheModulesThatStayOnUpstream(t *testing.T) {
	r := installed(t)
	const mirrored = "terraform {\n required_providers {\n google = { source = \"runshim.local/runshim/google\" }\n }\n}\n"
	writeAll(t, textByName{
		"main.tf": calls("./plain", "./moved", "./beta"), "plain/main.tf": aService, "moved/main.tf": mirrored + aService,
		"beta/main.tf.json": `{"data": {"google_x": {"x": {"provider": "google-beta"}}}}`,
	})
	_, stderr := invoke(t, 0, "mirror", r.Home+"/mirror")
	rt.Contains(t, stderr, ":\n  module.a (./plain): hashicorp/google\n  module.c (./beta): hashicorp/google-beta\nUnless")
}

func TestStrictNamesARootModuleThatWasNeverRun(t *testing.T) {
	installed(t)
	writeAll(t, textByName{
		"main.tf": emptyBlock, "new/main.tf": aService + `variable "image" { default = "a" }`,
		"vars/main.tf": aService + `variable "name" {}`, "vars/prod.tfvars": "",
		"library/main.tf": aService + `variable "name" {}`, "modules/unused/main.tf": aService, "broken/main.tf": "locals {",
	})
	_, stderr := invoke(t, 0, "check", "--recursive")
	rt.Contains(t, stderr, "Skipped new: it has no lock file", "Skipped broken: correct the syntax of")
	stdout, _ := invoke(t, 1, "check", "--recursive", "--strict")
	rt.Contains(t, stdout, "1 succeeded, 2 failed (new, vars)")
}
