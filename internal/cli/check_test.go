package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	rt "runshim/internal/repotest"
)

// calls returns a module block for each source, named a, b and so on.
func calls(sources ...string) (text string) {
	for i, source := range sources {
		text += fmt.Sprintf("module \"%c\" { source = %q }\n", 'a'+i, source)
	}
	return text
}

// includesTheFile is a provider whose block includes settingsFile.
const includesTheFile = "provider \"google\" {\n  runshim { include = [\".runshim.hcl\"] }\n}\n"

func TestCheckAndUninstallNameTheIgnoreLists(t *testing.T) {
	installed(t)
	const annotated = "annotations = {\r\n  \"runshim/ignore\" = \"image\"\r\n}"
	rt.Write(t, ".runshim.hcl", "\nignore {\n fields = [\"image\", \"env.A\"]\n names = [\"api-*\"]\n}")
	rt.Write(t, "main.tf", `# "runshim/ignore" = "image"`+"\n"+calls("./app", "./app"))
	rt.Write(t, "provider.tf", includesTheFile)
	rt.Write(t, "prod.tfvars", annotated)
	rt.Write(t, "app/main.tf", annotated)
	rt.Write(t, "terraform.tfstate.d/prod/terraform.tfstate", `{"runshim/ignore": "image"}`)
	const want = `:
  .runshim.hcl:2: image, env.A (names: api-*)
  app/main.tf:2: runshim/ignore annotation
  prod.tfvars:2: runshim/ignore annotation
  terraform.tfstate.d/prod/terraform.tfstate: runshim/ignore annotation
`
	stdout, _ := invoke(t, 0, "check")
	rt.Contains(t, stdout, want)
	_, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stderr, "does not honour ignore lists", want)
}

func TestABrokenSettingsFileDoesNotStopUninstall(t *testing.T) {
	installed(t)
	writeAll(t, textByName{settingsFile: "ignore {", "main.tf": includesTheFile})
	stdout, stderr := invoke(t, 0, "uninstall")
	rt.Contains(t, stdout, "runshim removed")
	rt.Contains(t, stderr, ".runshim.hcl:1")
}

const threeLists = `allow { fields = ["env.*"] }
share {
  fields = ["*"]
  except = ["traffic"]
  labels = { env = "prod" }
}
`

func TestCheckShowsTheListsAndTrustedImagesOfAnIncludedFile(t *testing.T) {
	installed(t)
	writeAll(t, textByName{
		settingsFile: threeLists + `trusted_images = ["gcr.io/acme/*"]`,
		"main.tf":    "provider \"google\" {\nrunshim {\ninclude = [\".runshim.hcl\"]\ntrusted_images = var.more\n}\n}\n",
	})
	stdout, _ := invoke(t, 0, "check", "--strict")
	rt.Contains(t, stdout, `
  .runshim.hcl:1: allow env.*
  .runshim.hcl:2: share * (except: traffic) (labels: env=prod)
Trusted images: the configured ones, gcr.io/acme/*, var.more
`)
	rt.Must(t, os.Remove(settingsFile))
	_, stderr := invoke(t, 1, "check")
	rt.Contains(t, stderr, "main.tf:3: cannot read .runshim.hcl")
}

func TestInstallAndCheckSayToRunAdopt(t *testing.T) {
	const oldGuard = `provider "google" { ml_engine_custom_endpoint = "This configuration needs runshim. Run: runshim install" }`
	for name, text := range (textByName{"runshim_override.tf": oldGuard, "provider.tf": oldGuard, "../" + settingsFile: shareImage}) {
		installed(t)
		writeAll(t, textByName{"main.tf": aService, name: text})
		for command, status := range map[string]int{"install": 0, "check": 1} {
			_, stderr := invoke(t, status, command)
			rt.Contains(t, stderr, filepath.Base(name), "stops every run", "Run `runshim adopt`")
		}
		invoke(t, 0, "adopt", "-auto-approve")
		if _, stderr := invoke(t, 0, "install"); stderr != "" {
			t.Errorf("after adopt: %s", stderr)
		}
	}
}

func TestStrictWithARemoteBackend(t *testing.T) {
	for _, backend := range []string{"cloud {}", `backend "remote" {}`} {
		installed(t)
		rt.Write(t, "main.tf", emptyBlock+"terraform {\n"+backend+"\n}\n")
		_, stderr := invoke(t, 1, "check", "--strict")
		rt.Contains(t, stderr, "another machine", "--local-plans")
		invoke(t, 0, "check", "--strict", "--local-plans")
	}
}

func TestARootModuleWithoutGoogleNeedsNothing(t *testing.T) {
	rt.New(t)
	t.Setenv("PATH", "")
	rt.Write(t, "main.tf", `provider "aws" {}`)
	before := rt.Tree(t, ".")
	for _, line := range []string{"install", "install --recursive", "check --strict", "check --recursive --strict", "adopt -auto-approve"} {
		invoke(t, 0, strings.Fields(line)...)
	}
	wantTree(t, before)
}

func TestCheckKnowsEveryRule(t *testing.T) {
	installed(t)
	rt.Write(t, "main.tf", includesTheFile)
	rt.Write(t, settingsFile, `disable = ["learned", "allow", "share", "ignore"]`)
	stdout, _ := invoke(t, 0, "check")
	rt.Contains(t, stdout, "Disabled rules: learned, allow, share, ignore\n")
	rt.Write(t, settingsFile, `disable = ["learnt"]`)
	_, stderr := invoke(t, 1, "check")
	rt.Contains(t, stderr, `.runshim.hcl:1: unknown rule "learnt". Did you mean "learned"?`)
}

func TestCheckJSON(t *testing.T) {
	installed(t)
	writeAll(t, textByName{settingsFile: threeLists + `disable = ["quantities"]`, "main.tf": includesTheFile})
	rt.Write(t, "eu.tf", aliasEU+`resource "google_cloud_run_v2_job" "eu" { provider = google.eu }`)
	stdout, _ := invoke(t, 1, "check", "--json", "--strict")
	for path, want := range map[string]string{
		"[format_version,ok,errors]":                     `["1.0", false, []]`,
		"root_modules.#.[path,ok,trusted_images]":        `[[".", false, null]]`,
		"root_modules.0.errors.#":                        `2`,
		"root_modules.0.providers.#.[version,route]":     `[["7.0.0", "installed in place"]]`,
		"root_modules.0.guard":                           `{"complete": false, "configurations": ["google"]}`,
		"root_modules.0.[settings_files,disabled_rules]": `[[".runshim.hcl"], ["quantities"]]`,
		"root_modules.0.lists.1": `{"kind": "share", "form": "block", "file": ".runshim.hcl", "line": 2,
			"fields": ["*"], "except": ["traffic"], "labels": {"env": "prod"}}`,
	} {
		if diff := cmp.Diff(gjson.Parse(want).Value(), gjson.Get(stdout, path).Value()); diff != "" || !json.Valid([]byte(stdout)) {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}
