package migrate

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
	"runshim/internal/roots"
)

var api = deployed("this", `name = "api"`)

func wantLists(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for dir := range want {
		got[dir] = listsOf(t, dir)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("lists (-want +got):\n%s", diff)
	}
}

// leaves requires that a migration changes no file, and gives the reason.
func leaves(t *testing.T, reason string, dirs ...string) {
	t.Helper()
	before := rt.Tree(t, ".")
	rt.Contains(t, migrate(t, dirs...), reason)
	if diff := cmp.Diff(before, rt.Tree(t, ".")); diff != "" {
		t.Errorf("files changed:\n%s", diff)
	}
}

func twoCallers() files {
	return files{
		"a/main.tf":   provider + call("m", "../app", `name = "a"`),
		"b/main.tf":   provider + call("m", "../app", `name = "b"`),
		"app/main.tf": deployed("this", "name = var.name"),
	}
}

func TestASharedModuleIsMigratedForAllItsCallersOrNone(t *testing.T) {
	repository(t, twoCallers())
	leaves(t, "b uses this file too", "a")
	leaves(t, "a uses this file too", "app")
	rt.Must(t, os.Remove(".git"))
	leaves(t, "b uses this file too", "a")

	rt.Write(t, "b/more.tf", plain("other", `name = "b"`))
	leaves(t, couldCover, "a", "b")
	rt.Must(t, os.Remove("b/more.tf"))

	if left := migrate(t, "a", "b"); left != "" || strings.Contains(rt.Read(t, "app/main.tf"), "lifecycle") {
		t.Errorf("the entry stayed: %s", left)
	}
	wantLists(t, map[string]string{"a": ": traffic", "b": ": traffic"})
}

func TestWhatIsLeft(t *testing.T) {
	const lock, manifest = "a/.terraform.lock.hcl", `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}`
	for reason, all := range map[string]files{
		"a/.terraform/modules/m/main.tf:4: module.m.google_cloud_run_v2_service.this: traffic\n    Why: the module comes from elsewhere": {
			"a/main.tf": call("m", "acme/app/google", ""), lock: "", "a/.terraform/modules/modules.json": manifest, "a/.terraform/modules/m/main.tf": api,
		},
		"could cover module.m.google_cloud_run_v2_service.other": {
			"a/main.tf": deployed("this", "name = var.name") + call("m", "acme/app/google", `name = "web"`), lock: "",
			"a/.terraform/modules/modules.json": manifest, "a/.terraform/modules/m/main.tf": plain("other", "name = var.name"),
		},
		"vendor/app/main.tf:4: module.m.google_cloud_run_v2_service.this: traffic\n    Why: the module comes from elsewhere": {
			"a/main.tf": call("m", "../vendor/app", ""), "vendor/app/main.tf": api,
		},
		"works on no hidden directory": {"a/main.tf": call("m", "../app", ""), lock: "", "app/main.tf": api, ".b/main.tf": provider + call("m", "../app", "")},
		"run `init` there":             {"a/main.tf": call("m", "../app", ""), lock: "", "app/main.tf": api, "b/main.tf": call("m", "../app", "")},
		"module.m: not read":           {"a/main.tf": call("m", "acme/app/google", "")},
		"comes from elsewhere":         {"a/main.tf": call("m", "../submodule", ""), "submodule/.git": "gitdir: x", "submodule/main.tf": api},
		"a/main.tf.json:1: google_cloud_run_v2_service.this: traffic\n    Why: runshim does not edit JSON": {
			"a/main.tf.json": `{"resource": {"google_cloud_run_v2_service": {"this": {"name": "api", "lifecycle": {"ignore_changes": ["traffic"]}}}}}`,
		},
		couldCover:                            {"a/main.tf": api, "a/more.tf.json": `{"resource": {"google_cloud_run_v2_service": {"other": {"name": "api"}}}}`},
		"a/override.tf declares the resource": {"a/main.tf": api, "a/override.tf": plain("this", `name = "renamed"`)},
		"a/main.tofu declares the resource":   {"a/main.tf": api, "a/main.tofu": api},
		`the name "*" could cover`: {
			"a/main.tf": "locals { name = \"api\" }\n" + deployed("this", "name = local.name") + plain("other", `name = "web"`), "a/x_override.tf": `locals { name = "b" }`,
		},
		"b uses this file too":    {"a/main.tf": "-> ../b/main.tf", "b/main.tf": provider + api},
		"unit uses this file too": {"a/main.tf": provider + api, "unit/terragrunt.hcl": `terraform { source = "../a" }`},
		"b may use this file too": {"a/main.tf": call("m", "../app", ""), lock: "", "app/main.tf": api, "b/main.tf": `module "m" { source = var.source }`},
		".runshim.hcl is a link":  {"a/main.tf": api, "a/.runshim.hcl": "-> ../shared.hcl", "shared.hcl": ""},
		"is not UTF-8":            {"a/main.tf": api, "a/.runshim.hcl": "\xff\xfe#\x00"},
		"other in a/nested too":   {"a/main.tf": api, "a/nested/main.tf": provider + plain("other", "name = var.name")},
	} {
		t.Run(reason, func(t *testing.T) {
			repository(t, all)
			leaves(t, reason, "a")
		})
	}
}

func TestCautions(t *testing.T) {
	repository(t, files{"main.tf": api + plain("other", `name = "db"`) + block("v2_job", "all", `name = "job"`, "all") + deployed("computed", `name = "web-${var.env}"`)})
	cautions := plan(t, ".").Migrations[0].Cautions
	if len(cautions) != 3 {
		t.Fatal(cautions)
	}
	rt.Contains(t, cautions[0], "the next one too")
	rt.Contains(t, cautions[1], "job.all", "deletion_protection")
	rt.Contains(t, cautions[2], "service.computed", `"web-*"`)
}

func TestRunshimConfig(t *testing.T) {
	repository(t, files{"a/main.tf": api, "a/.runshim.hcl": "", "shared.hcl": ""})
	t.Setenv("RUNSHIM_CONFIG", "../shared.hcl")
	leaves(t, "RUNSHIM_CONFIG", "a")
	t.Setenv("RUNSHIM_CONFIG", ".runshim.hcl")
	migrate(t, "a")
	wantLists(t, map[string]string{"a": ": traffic"})
}

func TestANewSettingsFileHidesNothingAndReachesNoSibling(t *testing.T) {
	repository(t, files{
		".runshim.hcl": `ignore { fields = ["image"] }`,
		"a/main.tf":    provider + api,
		"b/main.tf":    provider + plain("this", `name = "api"`),
	})
	migrate(t, "a", "b")
	wantLists(t, map[string]string{"a": ": traffic; : image", "b": ": image"})
}

func TestNestedRootModules(t *testing.T) {
	repository(t, files{
		"main.tf":       provider + api,
		"inner/main.tf": provider + deployed("this", `name = "web"`),
		"apart/main.tf": provider + plain("this", `name = "api"`), "apart/.runshim.hcl": "inherit = false",
	})
	migrate(t, ".", "apart", "inner")
	wantLists(t, map[string]string{".": ": traffic", "inner": ": traffic; : traffic", "apart": ""})
}

func TestASettingsFileKeepsItsForm(t *testing.T) {
	const added = "\n\n# google_cloud_run_v2_service.this\nignore {\n  types  = [\"google_cloud_run_v2_service\"]\n  names  = [\"api\"]\n  fields = [\"labels[\\\"$${a}\\\"]\"]\n}\n"
	for before, lineEnd := range map[string]string{"# Ours.": "\n", "\ufeff# Ours.\r\n# More.": "\r\n"} {
		repository(t, files{"main.tf": block("v2_service", "this", `name = "api"`, `[labels["$${a}"]]`) + plain("other", `name = "web"`), ".runshim.hcl": before})
		rt.Must(t, os.Chmod(".runshim.hcl", 0o640))
		expect(t, `api: labels["${a}"]`, "")
		if diff := cmp.Diff(before+strings.ReplaceAll(added, "\n", lineEnd), rt.Read(t, ".runshim.hcl")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		rt.Contains(t, rt.Tree(t, ".")["runshim.hcl"], "-rw-r-----")
	}
}

func TestEveryListIsWrittenBeforeAnyEntryGoes(t *testing.T) {
	repository(t, twoCallers())
	var names []string
	for _, edit := range plan(t, "a", "b").Edits {
		names = append(names, filepath.Base(edit.Path))
	}
	if diff := cmp.Diff([]string{".runshim.hcl", ".runshim.hcl", "main.tf"}, names); diff != "" {
		t.Error(diff)
	}
}

func TestWhatCannotBeReadMayBeACaller(t *testing.T) {
	hidden := call("m", "../app", `name = "b"`)
	for name, text := range map[string]string{
		"an unclosed brace":   "locals {\n" + hidden,
		"an unclosed heredoc": "locals {\na = <<EOT\n}\n" + hidden,
		"a conflict":          "<<<<<<< HEAD\n" + hidden,
		"UTF-16":              "\xff\xfem\x00",
		"a dangling link":     "-> absent",
	} {
		t.Run(name, func(t *testing.T) {
			all := twoCallers()
			maps.Copy(all, files{"b/main.tf": text, "app/.terraform.lock.hcl": ""})
			repository(t, all)
			leaves(t, "Why: b", "a")
			// With a lock file and no caller in sight, the module passes for a root module.
			rt.Must(t, os.RemoveAll("a"))
			leaves(t, "Why: b", "app")
		})
	}
}

func TestFilesLinkedFromOneDirectory(t *testing.T) {
	repository(t, files{
		"common/api.tf": api, "common/unused.tf": "",
		"a/main.tf": provider, "a/api.tf": "-> ../common/api.tf", "b/main.tf": provider, "b/api.tf": "-> ../common/api.tf",
	})
	leaves(t, "b uses this file too, and needs its list at the same time: run `runshim migrate --recursive`", "a")
	if left := migrate(t, "a", "b"); left != "" || strings.Contains(rt.Read(t, "common/api.tf"), "lifecycle") {
		t.Errorf("the entry stayed: %s", left)
	}
	wantLists(t, map[string]string{"a": ": traffic", "b": ": traffic"})
}

func TestExcludedPathsAreNotEditedAndStillCount(t *testing.T) {
	for pattern, reason := range map[string]string{"app": "--exclude leaves the file out", "b": "without the --exclude"} {
		repository(t, twoCallers())
		before := rt.Tree(t, ".")
		excluded, err := roots.Exclude(".", []string{pattern})
		rt.Must(t, err)
		rt.Contains(t, carryOut(t, Run.ToSettingsFiles, Run{Excluded: excluded}, "a"), reason)
		if diff := cmp.Diff(before, rt.Tree(t, ".")); diff != "" {
			t.Errorf("files changed:\n%s", diff)
		}
	}
}

func TestReadErrors(t *testing.T) {
	for want, all := range map[string]files{
		"no .tf file":    {},
		"app/main.tf:1":  {"main.tf": call("m", "./app", ""), "app/main.tf": "resource {"},
		".runshim.hcl:1": {"main.tf": api, ".runshim.hcl": "ignore {"},
		"calls itself":   {"main.tf": call("m", "./", "")},
		"cannot read":    {"main.tf": "-> absent"},
	} {
		repository(t, all)
		_, err := Read(".")
		rt.Fails(t, err, want)
	}
}
