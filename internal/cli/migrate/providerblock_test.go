package migrate

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/internal/cli/guard"
	"runshim/internal/fileedit"
	"runshim/internal/locate"
	rt "runshim/internal/repotest"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

func adopt(t *testing.T, dirs ...string) (left string) {
	t.Helper()
	return carryOut(t, Run.ToProviderBlocks, Run{}, dirs...)
}

// wantBlocks requires the lists of each provider configuration with a block, by "DIR NAME".
func wantBlocks(t *testing.T, want map[string]string, dirs ...string) {
	t.Helper()
	got := map[string]string{}
	for _, dir := range dirs {
		module := tfconfig.Read(dir)
		rt.Must(t, module.Err())
		for _, provider := range module.Providers() {
			if block, ok := provider.Runshim(); ok {
				loaded, err := settings.Settings{}.WithWrittenBlock(block.Block)
				rt.Must(t, err)
				got[dir+" "+provider.String()] = summary(loaded.Lists)
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("blocks (-want +got):\n%s", diff)
	}
}

func require(t *testing.T, dir string) {
	t.Helper()
	edits, err := guard.Adding(locate.Repository{Dir: dir}, nil)
	rt.Must(t, err)
	rt.Must(t, fileedit.Apply(edits))
}

func TestEachConfigurationGetsTheListsOfItsResources(t *testing.T) {
	repository(t, files{
		"main.tf": `provider "google" { alias = "eu" }` + "\n" + `provider "google" { alias = "unused" }` + "\n" + api +
			block("v2_job", "job", `name = "job"`, "[labels]") +
			plain("beta", "name = \"beta\"\nprovider = google-beta") +
			call("m", "./app", "providers = { google = google.eu }"),
		"app/main.tf": block("v2_service", "this", "for_each = var.all\nname = each.key", "[client, ingress]"),
	})
	if left := adopt(t, "."); left != "" {
		t.Error(left)
	}
	wantBlocks(t, map[string]string{". google": "v2_service: traffic; v2_job: labels", ". google.eu": ": ingress", ". google-beta": ""}, ".")
}

func TestTheBlockKeepsAFilesLayout(t *testing.T) {
	const opening, list = "runshim { # Needs runshim. Run: runshim install", `ignore { fields = ["traffic"] }`
	for before, after := range map[string]string{
		`provider "google" {}`:                              "provider \"google\" {\n  " + opening + "\n    " + list + "\n  }\n}",
		`provider "google" { region = "é" } # why`:          "provider \"google\" {\n  region = \"é\"\n\n  " + opening + "\n    " + list + "\n  }\n} # why",
		"provider \"google\" { # why\n}":                    "provider \"google\" { # why\n  " + opening + "\n    " + list + "\n  }\n}",
		"provider \"google\" {\n\ta=1\n\t# last\n\n}":       "provider \"google\" {\n\ta=1\n\t# last\n\n\t" + opening + "\n\t\t" + list + "\n\t}\n}",
		"provider \"google\" {\n  a = <<EOT\n}\nEOT\n}":     "provider \"google\" {\n  a = <<EOT\n}\nEOT\n\n  " + opening + "\n    " + list + "\n  }\n}",
		"provider \"google\" {\n    runshim {}\n    a=1\n}": "provider \"google\" {\n    runshim {\n        " + list + "\n    }\n    a=1\n}",
	} {
		for _, save := range []func(string) string{
			func(text string) string { return text + "\n" },
			func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		} {
			const resource = "resource \"google_cloud_run_v2_service\" \"api\" {\n  name = \"api\"\n%s}\n\n"
			entries := "  lifecycle {\n    ignore_changes = [traffic]\n  }\n"
			repository(t, files{"main.tf": save(strings.Replace(resource, "%s", entries, 1) + before)})
			adopt(t, ".")
			if diff := cmp.Diff(save(strings.Replace(resource, "%s", "", 1)+after), rt.Read(t, "main.tf")); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		}
	}
}

func TestTheBlockTakesOverFromTheGuard(t *testing.T) {
	repository(t, files{"main.tf": api + block("v2_job", "job", `name = "job"`, "[traffic, labels]"), ".runshim.hcl": `share { fields = ["labels"] }`})
	require(t, ".")
	adopt(t, ".")
	if _, ok := rt.Tree(t, ".")[settings.GuardFileName]; ok {
		t.Error("the override file is still there")
	}
	wantBlocks(t, map[string]string{". google": ": traffic"}, ".")
	wantLists(t, map[string]string{".": "share: labels"})
}

func TestAdoptingOneNeverExposesAnother(t *testing.T) {
	repository(t, twoCallers())
	module := rt.Read(t, "app/main.tf")
	rt.Contains(t, adopt(t, "a"), "b uses this file too")
	wantBlocks(t, map[string]string{"a google": ""}, "a", "b")

	rt.Write(t, "b/override.tf", provider)
	rt.Contains(t, adopt(t, "a", "b"), "b/override.tf overrides provider google")
	if rt.Read(t, "app/main.tf") != module {
		t.Error("the module was edited")
	}

	rt.Write(t, "b/override.tf", "")
	adopt(t, "a", "b")
	wantBlocks(t, map[string]string{"a google": ": traffic", "b google": ": traffic"}, "a", "b")
}

func TestRootModulesThatLinkToOneProviderFileShareItsLists(t *testing.T) {
	repository(t, files{
		"common/provider.tf": provider, "a/provider.tf": "-> ../common/provider.tf", "b/provider.tf": "-> ../common/provider.tf",
		"a/main.tf": block("v2_service", "this", `name = "api"`, "[traffic, ingress]"), "b/main.tf": deployed("this", `name = "web"`),
	})
	rt.Contains(t, adopt(t, "a"), "b uses this file too")
	wantBlocks(t, map[string]string{}, "a", "b")
	adopt(t, "a", "b")
	wantBlocks(t, map[string]string{"a google": ": traffic; api: ingress", "b google": ": traffic; api: ingress"}, "a", "b")
}

func TestARootModuleThatCannotHaveTheBlockStaysAsItIs(t *testing.T) {
	for reason, all := range map[string]files{
		"b calls it as a module":    {"b/main.tf": provider + call("m", "../a", "")},
		"does not edit JSON":        {"a/provider.tf.json": `{"provider": {"google": {}}}`},
		"which would disarm":        {"a/provider.tf": provider, "a/x_override.tf.json": `{"provider": {"google": {}}}`},
		"reads no block":            {"a/provider.tf": provider, "a/provider.tofu": ""},
		"module.m has its own":      {"a/call.tf": call("m", "./m", ""), "a/m/main.tf": `provider "google" { region = "a" }` + "\n" + api},
		"it has no provider block ": {"a/runshim.tf": "-> ../empty", "empty": ""},
	} {
		t.Run(reason, func(t *testing.T) {
			maps.Copy(all, files{"a/main.tf": api})
			repository(t, all)
			require(t, "a")
			before := rt.Tree(t, ".")
			rt.Contains(t, adopt(t, "a"), reason)
			if diff := cmp.Diff(before, rt.Tree(t, ".")); diff != "" {
				t.Errorf("files changed:\n%s", diff)
			}
		})
	}
}

func TestAChildModuleWithItsOwnProviderKeepsItsEntries(t *testing.T) {
	child := `provider "google" { region = "a" }` + "\n" + block("v2_job", "job", `name = "job"`, "[client, labels]")
	repository(t, files{"main.tf": api + call("m", "./m", ""), "m/main.tf": child})
	rt.Contains(t, adopt(t, "."), "client, labels\n    Why: module.m has a provider block of its own")
	wantBlocks(t, map[string]string{". google": ": traffic"}, ".", "m")
	if rt.Read(t, "m/main.tf") != child {
		t.Error("the module was edited")
	}
}

func TestListsWithVariablesInTheBlock(t *testing.T) {
	for list, reason := range map[string]string{
		"enforce {\nfields = [\"traffic\"]\nnames = var.roll_back\n}":                    "",
		"share {\nfields = [\"traffic\"]\nnames = []\n}":                                 "",
		"share {\nfields = [\"traffic\"]\nnames = var.shared\n}":                         "may cover part",
		"share { fields = var.fields }":                                                  "may cover part",
		"dynamic \"share\" {\nfor_each = var.all\ncontent { fields = [\"traffic\"] }\n}": "may cover part",
		`disable = ["ignore"]`:                                                           "is disabled",
	} {
		repository(t, files{"main.tf": api + "provider \"google\" {\nrunshim {\n" + list + "\n}\n}\n"})
		left := adopt(t, ".")
		if !strings.Contains(left, reason) || strings.Contains(rt.Read(t, "main.tf"), "ignore {") != (reason == "") {
			t.Errorf("%s\nleft: %s", rt.Read(t, "main.tf"), left)
		}
	}
}

func TestOtherTypesKeepTheirEntriesAndTheirListsStayGuarded(t *testing.T) {
	const function = "resource \"google_cloudfunctions2_function\" \"f\" {\nlifecycle { ignore_changes = [labels] }\n}\n"
	repository(t, files{
		".runshim.hcl":   "ignore {\ntypes = [\"google_cloudfunctions2_function\"]\nfields = [\"description\"]\n}\n",
		"listed/main.tf": function, "both/main.tf": function + api, "bucket/main.tf": `resource "google_storage_bucket" "b" {}`,
	})
	require(t, "listed")
	if left := adopt(t, "both", "bucket", "listed"); left != "" {
		t.Error(left)
	}
	wantBlocks(t, map[string]string{"both google": ": traffic", "listed google": ""}, "both", "bucket", "listed")
	rt.Contains(t, rt.Read(t, "both/main.tf"), function)
	rt.Contains(t, rt.Read(t, "listed/main.tf"), function)
}
