package adopt

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

func TestTheBlockKeepsAFilesLayout(t *testing.T) {
	const block = "\n  " + opening + "\n  }\n}"
	for before, after := range map[string]string{
		`provider "google" {}`:                          `provider "google" {` + block,
		`provider "google" { region = "é" } # why`:      "provider \"google\" {\n  region = \"é\"\n" + block + " # why",
		"provider \"google\" { # why\n}":                `provider "google" { # why` + strings.Replace(block, "{ #", "{         #", 1),
		`provider "google" { /* why */ }`:               `provider "google" { /* why */` + block,
		"provider \"google\" { /* a\nb */ c = 1 }":      "provider \"google\" {\n  /* a\nb */ c = 1\n" + block,
		"provider \"google\" {\n\ta=1\n\t# last\n\n}":   "provider \"google\" {\n\ta=1\n\t# last\n\n\t" + opening + "\n\t}\n}",
		"provider \"google\" {\n  a = <<EOT\n}\nEOT\n}": "provider \"google\" {\n  a = <<EOT\n}\nEOT\n" + block,

		"provider \"google\" { default_labels = {\n  a = 1\n} }": "provider \"google\" {\n  default_labels = {\n    a = 1\n  }\n" + block,
		"provider \"google\" { scopes=[\n  1,\n]}":               "provider \"google\" {\n  scopes=[\n  1,\n]\n" + block,
	} {
		for _, save := range []func(string) string{
			func(text string) string { return text + "\n" },
			func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			repository(t, files{"main.tf": save(before + "\n" + noisy + "# end")})
			adopt(t, files{"main.tf": save(after + "\n" + quiet + "# end")})
		}
	}
}

func TestAFileThatWouldNotParseIsNotWritten(t *testing.T) {
	_, _, err := changes{"main.tf": {before: []byte("a = 1\n"), appended: "}"}}.edits(filepath.Base)
	rt.Fails(t, err, "cannot edit main.tf", "would not parse")
}

func TestOnlyTheConfigurationsOfCloudRunGetTheBlock(t *testing.T) {
	const unused = `provider "google" { alias = "unused" }` + "\n"
	repository(t, files{
		"app/main.tf":     service + resource("v2_job", "provider = google-beta", "") + bucket,
		"app/provider.tf": plainGoogle + unused, "app/provider.tofu": plainGoogle,
		"net/main.tf": plainGoogle + bucket,
	})
	planned := adopt(t, files{
		"app/provider.tf": adoptedEmpty + unused, "app/provider.tofu": adoptedEmpty,
		"app/runshim.tf": strings.Replace(adoptedEmpty, "google", "google-beta", 1),
	})
	if planned.installsIn() != "app" {
		t.Errorf("it installs in %q", planned.installsIn())
	}
}

func TestAModuleThatSpellsTheSourceDifferently(t *testing.T) {
	requires := func(line string) string { return "terraform {\n  required_providers {\n" + line + "  }\n}\n" }
	const (
		lock  = "# This file is maintained automatically by \"tofu init\".\n"
		usual = "    google = { source = \"hashicorp/google\" }\n"
		added = "    runshim-google = { source = \"registry.terraform.io/hashicorp/google\" }\n"
	)
	own := strings.Replace(adoptedEmpty, "google", "runshim-google", 1)
	setUp := func(host, versions string) {
		repository(t, files{
			".terraform.lock.hcl": lock, "main.tf": call("m", "./app"), "provider.tf": plainGoogle, "versions.tf": versions,
			"app/main.tf": noisy, "app/versions.tf": requires(`google = { source = "` + host + `/HashiCorp/google" }` + "\n"),
		})
	}
	setUp("registry.opentofu.org", requires(usual))
	adopt(t, files{"provider.tf": adoptedEmpty, "app/main.tf": quiet})

	// To OpenTofu this is another provider, which the root module must name to configure it.
	setUp("registry.terraform.io", "")
	adopt(t, files{"runshim.tf": requires(added) + "\n" + own, "app/main.tf": quiet})
	setUp("registry.terraform.io", requires(usual))
	aligned := strings.Replace(usual, "google =", "google         =", 1)
	adopt(t, files{"runshim.tf": own, "versions.tf": requires(aligned + added), "app/main.tf": quiet})
}

func TestRootModulesThatLinkToOneProviderFile(t *testing.T) {
	all := files{
		"common/provider.tf": plainGoogle, "common/main.tf": service, "common/unused.tf": "",
		"a/provider.tf": "-> ../common/provider.tf", "a/main.tf": "-> ../common/main.tf",
		"net/provider.tf": "-> ../common/provider.tf", "net/main.tf": bucket,
	}
	repository(t, all)
	rt.Contains(t, adopt(t, files{}, "net").obstacles[0], "a: it stays as it is", "net has that file too")
	if planned := adopt(t, files{"common/provider.tf": adoptedEmpty}); planned.installsIn() != "a net" {
		t.Errorf("it installs in %q", planned.installsIn())
	}

	all["a/.runshim.hcl"] = ""
	repository(t, all)
	rt.Contains(t, strings.Join(adopt(t, files{}).obstacles, "\n"), "need different files in include", "net: it stays as it is")
}

func TestARootModuleThatCannotHaveTheBlockStaysAsItIs(t *testing.T) {
	for reason, all := range map[string]files{
		"b calls it as a module":              {"b/main.tf": call("m", "../a") + `variable "v" {}`, "a/terraform.tfstate": ""},
		`"include": [".runshim.hcl"]`:         {"a/provider.tf.json": `{"provider": {"google": {}}}`, "a/.runshim.hcl": ""},
		"would disarm":                        {"a/provider.tf": plainGoogle, "a/x_override.tf.json": `{"provider": {"google": {}}}`},
		"adopt does not edit provider google": {"a/call.tf": call("m", "./m"), "a/m/main.tf": `provider "google" { region = "a" }` + "\n" + service},
		"it has no block for provider google": {"a/runshim.tf": "-> ../empty", "empty": ""},
		"holds more than runshim wrote":       {"a/runshim_override.tf": oldGuard + `provider "google" { region = "a" }`},
	} {
		t.Run(reason, func(t *testing.T) {
			start := files{"a/main.tf": noisy, "a/terraform.tfvars": "", "a/runshim_override.tf": oldGuard}
			maps.Copy(start, all)
			repository(t, start)
			planned := adopt(t, files{})
			rt.Contains(t, strings.Join(planned.obstacles, "\n"), reason)
			if planned.installsIn() != "" {
				t.Errorf("it installs in %q", planned.installsIn())
			}
		})
	}
}

func TestARootModuleIsKnownToBeCalledFromOutsideTheDirectory(t *testing.T) {
	repository(t, files{"app/main.tf": service, "env/main.tf": plainGoogle + call("m", "../app")})
	planned, err := planIn(t, "app")
	rt.Must(t, err)
	rt.Contains(t, strings.Join(planned.obstacles, "")+planned.diff, "../env calls it as a module")
}

func TestTheDiffOfALargeFileHasOnlyWhatChanges(t *testing.T) {
	var before, after strings.Builder
	for i := range 400 {
		label := fmt.Sprintf(`"s%d"`, i)
		before.WriteString(strings.Replace(noisy, `"this"`, label, 1))
		after.WriteString(strings.Replace(quiet, `"this"`, label, 1))
	}
	repository(t, files{"main.tf": before.String(), "provider.tf": adoptedEmpty})
	diff := adopt(t, files{"main.tf": after.String()}).diff
	if removed, added := strings.Count(diff, "\n-"), strings.Count(diff, "\n+ignore"); removed != 400 || added != 400 {
		t.Errorf("%d lines go and %d come", removed, added)
	}
}
