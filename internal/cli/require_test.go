package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
)

const (
	guardFile    = "runshim_override.tf"
	settingsFile = ".runshim.hcl"
	guardValue   = ` = "This configuration needs runshim. Run: runshim install"`
	guardLines   = "  ml_engine_custom_endpoint      " + guardValue + "\n  source_repo_custom_endpoint    " + guardValue + "\n  security_center_custom_endpoint" + guardValue + "\n"
	plainGoogle  = `provider "google" {}` + "\n"
	aliasEU      = `provider "google" { alias = "eu" }` + "\n"
	shareImage   = `share { fields = ["image"] }` + "\n"
)

type textByName = map[string]string

func writeAll(t *testing.T, files textByName) {
	t.Helper()
	for name, text := range files {
		rt.Write(t, name, text)
	}
}

func wantTree(t *testing.T, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, rt.Tree(t, ".")); diff != "" {
		t.Errorf("files changed (-want +got):\n%s", diff)
	}
}

func TestRequireCanBeRepeatedAndUndone(t *testing.T) {
	rt.New(t)
	rt.Write(t, "main.tf", aliasEU+`resource "google_cloud_run_v2_job" "a" { provider = google-beta }`)
	before := rt.Tree(t, ".")

	stdout, _ := invoke(t, 0, "require")
	rt.Contains(t, stdout, "Wrote runshim_override.tf\nWrote .runshim.hcl\nGuarded: google, google.eu, google-beta\nCommit")
	rt.Contains(t, rt.Read(t, guardFile), `
provider "google" {}

provider "google" {
`+guardLines+`}

provider "google" {
  alias                           = "eu"
`+guardLines+`}
`, `
provider "google-beta" {
`+guardLines+`}
`)

	for _, name := range []string{guardFile, settingsFile} {
		rt.Write(t, name, "\ufeff"+strings.ReplaceAll(rt.Read(t, name), "\n", "\r\n"))
	}
	guarded := rt.Tree(t, ".")
	if stdout, _ = invoke(t, 0, "require"); stdout != "Guarded: google, google.eu, google-beta\n" {
		t.Errorf("the second run said:\n%s", stdout)
	}
	wantTree(t, guarded)

	invoke(t, 0, "require", "--remove")
	stdout, _ = invoke(t, 0, "require", "--remove")
	rt.Contains(t, stdout, "There is no guard here.")
	wantTree(t, before)
}

func TestRequireFindsEachConfiguration(t *testing.T) {
	const call = `module "app" { source = "./app" }`
	for name, c := range map[string]struct {
		files   textByName
		pinned  []string
		guarded string
	}{
		"a data source alone": {files: textByName{"main.tf": `data "google_project" "this" {}`}, guarded: "google"},
		"only in a module":    {files: textByName{"main.tf": call, "app/main.tf": `provider "google-beta" { ml_engine_custom_endpoint` + guardValue + ` }`}, guarded: "google-beta"},
		"JSON":                {files: textByName{"main.tf.json": `{"provider": {"google": [{"alias": "a"}, {"alias": "b"}]}}`}, guarded: "google, google.a, google.b"},
		"saved on Windows":    {files: textByName{"main.tf": "\ufeffprovider \"google\" {\r\n\talias = \"eu\"\r\n}"}, guarded: "google, google.eu"},
		"hidden and backups":  {files: textByName{"main.tf": plainGoogle, ".old.tf": aliasEU, "main.tf~": aliasEU}, guarded: "google"},
		"another local name": {
			files:   textByName{"main.tf": "terraform {\nrequired_providers {\ngcp = { source = \"HashiCorp/Google\" }\n}\n}"},
			guarded: "gcp",
		},
		"a stale pin":       {files: textByName{"main.tf": plainGoogle}, pinned: []string{rt.Google, rt.Beta}, guarded: "google"},
		"a Terragrunt unit": {files: textByName{"terragrunt.hcl": "", "extra.tf": "locals {}"}, pinned: []string{rt.Google, rt.Beta}, guarded: "google, google-beta"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rt.New(t)
			writeAll(t, c.files)
			for _, address := range c.pinned {
				r.Init(address, pinned)
			}
			stdout, _ := invoke(t, 0, "require")
			rt.Contains(t, stdout, "Guarded: "+c.guarded+"\n")
		})
	}
}

// Terraform would refuse an override of a block that only OpenTofu reads.
func TestRequireWritesOneFileForEachCLI(t *testing.T) {
	rt.New(t)
	writeAll(t, textByName{"main.tf": plainGoogle, "main.tofu": aliasEU})
	invoke(t, 0, "require")
	rt.Contains(t, rt.Read(t, "runshim_override.tofu"), `"eu"`)
	if text := rt.Read(t, guardFile); strings.Contains(text, "alias") {
		t.Error(text)
	}
	rt.Must(t, os.Remove("main.tofu"))
	stdout, _ := invoke(t, 0, "require")
	rt.Contains(t, stdout, "Removed runshim_override.tofu")
}

func TestRequireRefusesAndChangesNothing(t *testing.T) {
	const allTaken = "provider \"google\" {\nml_engine_custom_endpoint = var.a\nsource_repo_custom_endpoint = var.a\nsecurity_center_custom_endpoint = var.a\n}"
	for want, files := range map[string]textByName{
		"runshim_override.tf:2 is not runshim's": {"main.tf": plainGoogle, guardFile: "provider \"google\" {\n region = \"a\"\n}"},
		"is a link or a directory":               {"main.tf": plainGoogle, guardFile + "/a": ""},
		"found no use of google":                 {"main.tf": `provider "aws" {}`},
		"main.tf:1":                              {"main.tf": `provider "google" {`},
		"module.app is not installed":            {"main.tf": plainGoogle + `module "app" { source = "a/b/google" }`},
		"cannot be guarded while it sets all of": {"main.tf": allTaken},
		"is not a valid name":                    {"main.tf": `provider "google" { alias = "$${file(\"a\")}" }`},
	} {
		t.Run(want, func(t *testing.T) {
			rt.New(t)
			writeAll(t, files)
			before := rt.Tree(t, ".")
			_, stderr := invoke(t, 1, "require")
			rt.Contains(t, stderr, want)
			wantTree(t, before)
		})
	}
}

func TestRequireLeavesWhatIsTheUsers(t *testing.T) {
	rt.New(t)
	writeAll(t, textByName{
		"main.tf": plainGoogle, "z_override.tf": `provider "google" { ml_engine_custom_endpoint = var.endpoint }`,
		settingsFile + ".draft": shareImage, ".old_override.tf": "ml_engine_custom_endpoint" + guardValue,
	})
	invoke(t, 0, "require")
	if text := rt.Read(t, guardFile); strings.Contains(text, "ml_engine") || !strings.Contains(text, "security_center_custom_endpoint"+guardValue) {
		t.Error(text)
	}
	rt.Contains(t, rt.Read(t, settingsFile+".draft"), shareImage)

	rt.Write(t, settingsFile, rt.Read(t, settingsFile)+shareImage)
	_, stderr := invoke(t, 0, "require", "--remove")
	rt.Contains(t, stderr, "could undo a deploy")
	rt.Contains(t, rt.Read(t, settingsFile), "\n"+shareImage)

	rt.Write(t, "main.tf", `provider "google" { source_repo_custom_endpoint`+guardValue+` }`)
	_, stderr = invoke(t, 1, "require", "--remove")
	rt.Contains(t, stderr, "main.tf holds the guard too")
}

func TestRequireKeepsALicenceAboveTheGuard(t *testing.T) {
	const licence = "/**\n * Copyright\n */\n# Licence\n\n"
	rt.New(t)
	rt.Write(t, "main.tf", plainGoogle)
	invoke(t, 0, "require")
	writeAll(t, textByName{guardFile: licence + rt.Read(t, guardFile), "eu.tf": aliasEU})
	invoke(t, 0, "require")
	rt.Contains(t, rt.Read(t, guardFile), licence+"# Written by", `"eu"`)

	rt.Write(t, guardFile, "locals {}\n"+rt.Read(t, guardFile))
	_, stderr := invoke(t, 1, "require", "--remove")
	rt.Contains(t, stderr, "runshim_override.tf:1 is not runshim's")
}

// A new file must never hide the repository's.
func TestRequireCreatesSettingsOnlyWhereNoneCount(t *testing.T) {
	rt.New(t)
	writeAll(t, textByName{settingsFile: shareImage, "a/main.tf": plainGoogle, "b/main.tf": plainGoogle})
	invoke(t, 0, "-chdir=a", "require")
	rt.Contains(t, rt.Read(t, "a/"+settingsFile), "\ninherit = true\n")

	rt.Write(t, ".git/HEAD", "")
	stdout, _ := invoke(t, 0, "require", "--recursive")
	rt.Contains(t, stdout, "==> a\nGuarded: google\n", "==> b\nWrote runshim_override.tf\nGuarded: google\n")
}

// The .gitignore that GitHub offers for Terraform has *_override.tf.
func TestFilesThatGitIgnoresAreNamed(t *testing.T) {
	installed(t)
	rt.Must(t, exec.Command("git", "init", "--quiet").Run())
	writeAll(t, textByName{"main.tf": plainGoogle, ".gitignore": "*_override.tf\n.*.hcl\n"})
	for _, command := range []string{"require", "check"} {
		_, stderr := invoke(t, 0, command)
		rt.Contains(t, stderr, "git ignores runshim_override.tf", "!runshim_override.tf", "git ignores .runshim.hcl")
	}
	rt.Write(t, ".gitignore", rt.Read(t, ".gitignore")+"!runshim_override.tf\n!.runshim.hcl\n")
	if _, stderr := invoke(t, 0, "check"); stderr != "" {
		t.Error(stderr)
	}
}

func TestCheckHoldsTheGuardToTheConfiguration(t *testing.T) {
	const fix = ": run `runshim require`"
	for want, c := range map[string]struct {
		files    textByName
		repaired bool
	}{
		"the guard misses provider google.us" + fix:                        {textByName{"us.tf": `provider "google" { alias = "us" }`}, true},
		"the guard misses provider google-beta" + fix:                      {textByName{"beta.tf": `provider "google-beta" {}`}, true},
		"the guard misses provider google" + fix:                           {textByName{"z_override.tf": "provider \"google\" {\n" + strings.ReplaceAll(guardLines, guardValue, ` = "a"`) + "}"}, false},
		"the guard names provider google.eu, which no longer exists" + fix: {textByName{"main.tf": plainGoogle}, true},
		"the guard cannot reach provider google of module.a.module.b": {textByName{
			"call.tf":     `module "a" { source = "./a" }`,
			"a/main.tf":   `module "b" { source = "./b" }`,
			"a/b/main.tf": `provider "google" { region = "a" }`,
		}, false},
	} {
		t.Run(want, func(t *testing.T) {
			installed(t)
			rt.Write(t, "main.tf", plainGoogle+aliasEU)
			invoke(t, 0, "require")
			stdout, _ := invoke(t, 0, "check")
			rt.Contains(t, stdout, "Guarded: google, google.eu\n")

			writeAll(t, c.files)
			_, stderr := invoke(t, 1, "check")
			rt.Contains(t, stderr, want)
			status := map[bool]int{true: 0, false: 1}[c.repaired]
			invoke(t, status, "require")
			invoke(t, status, "check")
		})
	}
}

func TestCheckReadsDownloadedModules(t *testing.T) {
	r := installed(t)
	rt.Write(t, "main.tf", `module "app" { source = "a/b/google" }`)
	rt.Write(t, filepath.Join(r.DataDir, "modules/modules.json"), `{"Modules": [{"Key": "app", "Dir": ".terraform/modules/app"}]}`)
	module := filepath.Join(r.DataDir, "modules/app/main.tf")
	rt.Write(t, module, `resource "google_cloud_run_v2_job" "a" {}`)
	invoke(t, 0, "require")
	invoke(t, 0, "check")
	rt.Write(t, module, "\n"+aliasEU)
	_, stderr := invoke(t, 1, "check")
	rt.Contains(t, stderr, "modules/app/main.tf:2: the guard cannot reach provider google.eu of module.app")
}

const withBlock = "provider \"google\" {\nrunshim {}\n}\n"

func TestRequireLeavesOutAConfigurationWithTheBlock(t *testing.T) {
	rt.New(t)
	rt.Write(t, "main.tf", withBlock)
	before := rt.Tree(t, ".")
	stdout, _ := invoke(t, 0, "require")
	rt.Contains(t, stdout, "Guarded: google\n")
	wantTree(t, before)

	rt.Write(t, "eu.tf", aliasEU)
	stdout, _ = invoke(t, 0, "require")
	rt.Contains(t, stdout, "Guarded: google, google.eu\n")
	if text := rt.Read(t, guardFile); strings.Count(text, "provider \"") != 1 {
		t.Errorf("the guard disarms the block:\n%s", text)
	}
}

func TestRequireRefusesAModuleThatAnotherCalls(t *testing.T) {
	rt.New(t)
	writeAll(t, textByName{".git/HEAD": "", "app/main.tf": plainGoogle, "envs/prod/main.tf": `module "app" { source = "../../app" }`})
	before := rt.Tree(t, ".")
	_, stderr := invoke(t, 1, "-chdir=app", "require")
	rt.Contains(t, stderr, "../envs/prod calls this module")
	wantTree(t, before)
}
