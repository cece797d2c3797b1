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

func TestCheckAndUninstallNameTheIgnoreLists(t *testing.T) {
	installed(t)
	const annotated = "annotations = {\r\n  \"runshim/ignore\" = \"image\"\r\n}"
	rt.Write(t, ".runshim.hcl", "\nignore {\n fields = [\"image\", \"env.A\"]\n names = [\"api-*\"]\n}")
	rt.Write(t, "main.tf", `# "runshim/ignore" = "image"`+"\n"+calls("./app", "./app"))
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
	rt.Write(t, ".runshim.hcl", "ignore {")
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

func TestCheckKnowsTheThreeLists(t *testing.T) {
	installed(t)
	writeAll(t, textByName{settingsFile: threeLists, "main.tf": plainGoogle + `locals { a = { "runshim/share" = "image" } }`})
	stdout, stderr := invoke(t, 0, "check")
	rt.Contains(t, stdout, `
  .runshim.hcl:1: allow env.*
  .runshim.hcl:2: share * (except: traffic) (labels: env=prod)
  main.tf:2: runshim/share annotation
`)
	rt.Contains(t, stderr, "`runshim adopt`")

	invoke(t, 0, "require")
	if _, stderr = invoke(t, 0, "check"); stderr != "" {
		t.Error(stderr)
	}
	rt.Must(t, os.Remove(settingsFile))
	_, stderr = invoke(t, 1, "check")
	rt.Contains(t, stderr, "has the guard, but there is no .runshim.hcl")
}

func TestCheckWarnsOfListsThatDoNotCount(t *testing.T) {
	r := installed(t)
	writeAll(t, textByName{
		"../.git/HEAD": "", "../" + settingsFile: shareImage, settingsFile: "",
		"../modules/" + settingsFile: shareImage, "../modules/a/main.tf": "", "../modules/b/main.tf": "", "../other/main.tf": "",
		".terraform/modules/c/" + settingsFile: shareImage, "main.tf": calls("../modules/a", "../modules/b", "example/c/google", "../other"),
	})
	rt.Write(t, filepath.Join(r.DataDir, "modules/modules.json"), `{"Modules": [{"Key": "c", "Dir": ".terraform/modules/c"}]}`)
	_, stderr := invoke(t, 0, "check")
	rt.Contains(t, stderr, "hides the lists in", "inherit = true", "modules/.runshim.hcl do not count, because runshim looks in the root module")
	if strings.Count(stderr, "Warning:") != 2 {
		t.Errorf("want two warnings:\n%s", stderr)
	}
}

func TestCheckKnowsEveryRule(t *testing.T) {
	installed(t)
	rt.Write(t, settingsFile, `disable = ["learned", "allow", "share", "ignore"]`)
	stdout, _ := invoke(t, 0, "check")
	rt.Contains(t, stdout, "Disabled rules: learned, allow, share, ignore\n")
	rt.Write(t, settingsFile, `disable = ["learnt"]`)
	_, stderr := invoke(t, 1, "check")
	rt.Contains(t, stderr, `.runshim.hcl:1: unknown rule "learnt". Did you mean "learned"?`)
}

func TestCheckJSON(t *testing.T) {
	installed(t)
	writeAll(t, textByName{settingsFile: threeLists + `disable = ["quantities"]`, "main.tf": plainGoogle})
	invoke(t, 0, "require")
	rt.Write(t, "eu.tf", aliasEU)
	stdout, _ := invoke(t, 1, "check", "--json")
	for path, want := range map[string]string{
		"[format_version,ok,errors]":                     `["1.0", false, []]`,
		"root_modules.#.[path,ok,warnings]":              `[[".", false, []]]`,
		"root_modules.0.errors":                          "[\"the guard misses provider google.eu: run `runshim require`\"]",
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
