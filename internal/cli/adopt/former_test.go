package adopt

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	rt "runshim/internal/repotest"
	"runshim/internal/roots"
	"runshim/internal/tfconfig"
)

const (
	oldGuardLine = `  ml_engine_custom_endpoint = "This configuration needs runshim. Run: runshim install"` + "\n"
	oldGuard     = "provider \"google\" {\n" + oldGuardLine + "}\n"
	list         = `ignore { fields = ["image"] }` + "\n"
)

func including(names string) string {
	return "provider \"google\" {\n  " + opening + "\n    include = [" + names + "]\n  }\n}\n"
}

func TestIncludeNamesTheFilesThatTheLastReleaseRead(t *testing.T) {
	const (
		yes, no       = "inherit = true\n", "inherit = false\n"
		top, mid, own = ".runshim.hcl", "a/.runshim.hcl", "a/b/.runshim.hcl"
		submodule     = "gitdir: ../.git/modules/a\n"
		all           = `".runshim.hcl", "../.runshim.hcl", "../../.runshim.hcl"`
	)
	for name, c := range map[string]struct {
		files          files
		variable, want string
	}{
		"the repository's":          {files: files{top: list}, want: `"../../.runshim.hcl"`},
		"a nearer file hides it":    {files: files{top: list, own: ""}, want: `".runshim.hcl"`},
		"inherit = false":           {files: files{top: list, mid: no}, want: `"../.runshim.hcl"`},
		"inherit = true":            {files: files{top: list, mid: yes, own: "\ufeff" + yes}, want: all},
		"inherit goes one step":     {files: files{top: list, mid: list, own: yes}, want: `".runshim.hcl", "../.runshim.hcl"`},
		"above the repository":      {files: files{top: list, "a/.git/HEAD": ""}},
		"in a submodule":            {files: files{top: list, "a/.git": submodule}},
		"inheriting in a submodule": {files: files{top: list, "a/.git": submodule, mid: yes}, want: `"../.runshim.hcl", "../../.runshim.hcl"`},
		"RUNSHIM_CONFIG":            {files: files{own: list, "a/${x}.hcl": list}, variable: "../${x}.hcl", want: `"../$${x}.hcl"`},
		"RUNSHIM_CONFIG that adds":  {files: files{own: list, "a/b/x.hcl": yes}, variable: "x.hcl", want: `"x.hcl", ".runshim.hcl"`},
		"RUNSHIM_CONFIG, the usual": {files: files{top: list, own: yes}, variable: top, want: `".runshim.hcl", "../../.runshim.hcl"`},
	} {
		t.Run(name, func(t *testing.T) {
			maps.Copy(c.files, files{"a/b/main.tf": service, "a/b/provider.tf": plainGoogle, "a/b/runshim_override.tf": "# Licence\n" + oldGuard})
			repository(t, c.files)
			t.Setenv("RUNSHIM_CONFIG", c.variable)
			planned := adopt(t, files{"a/b/provider.tf": including(c.want), "a/b/runshim_override.tf": ""})
			if warned := strings.Contains(fmt.Sprint(planned.adopted[0].warnings), "include = []"); warned != (c.want == "") {
				t.Errorf("warnings: %q", planned.adopted[0].warnings)
			}
		})
	}
}

func TestAFileThatTheLastReleaseRefusedStopsAdopt(t *testing.T) {
	for text, want := range map[string]string{"ignore {": ".runshim.hcl:1", "\ninherit = true": ".runshim.hcl:2: this file says inherit = true"} {
		repository(t, files{"main.tf": plainGoogle + service, ".runshim.hcl": text})
		_, err := planIn(t, ".")
		rt.Fails(t, err, want)
	}
}

func TestWhichProvidersGetAnInclude(t *testing.T) {
	const alias = `provider "google" { alias = "dns" }` + "\n"
	start := files{
		"app/main.tf": service, "app/provider.tf": adoptedEmpty + alias,
		"net/main.tf": bucket, "net/provider.tf": plainGoogle, "net/runshim_override.tf": oldGuard, ".runshim.hcl": list,
	}
	repository(t, start)
	const up = `"../.runshim.hcl"`
	if planned := adopt(t, files{"app/provider.tf": including(up) + alias, "net/runshim_override.tf": ""}); planned.installsIn() != "app" {
		t.Errorf("it installs in %q", planned.installsIn())
	}

	// A list of another type may be meant for any provider.
	start[".runshim.hcl"] = "ignore {\ntypes = [\"google_storage_bucket\"]\nfields = [\"labels\"]\n}\n"
	repository(t, start)
	aliased := strings.Replace(including(up), "{\n", "{\n  alias = \"dns\"\n\n", 1)
	adopt(t, files{"app/provider.tf": including(up) + aliased, "net/provider.tf": including(up), "net/runshim_override.tf": ""})
}

func TestAChildModulesGuardBecomesTheBlock(t *testing.T) {
	repository(t, files{"main.tf": call("m", "./m"), "terraform.tfvars": "", ".runshim.hcl": list, "m/main.tf": service, "m/provider.tf": oldGuard})
	adopt(t, files{"m/provider.tf": including(`".runshim.hcl"`)})
}

func TestAnEnforceListForEverythingSaysSo(t *testing.T) {
	const (
		before   = `enforce { fields = ["image"] }` + "\n"
		after    = "enforce {\n  fields = [\"image\"]\n  names  = [\"*\"]\n}\n"
		selected = "enforce {\n  fields = [\"traffic\"]\n  names  = [\"api\"]\n}\n"
	)
	inBlock := func(lists string) string {
		return "provider \"google\" {\n  runshim {\n" + indented(lists, "    ") + "  }\n}\n"
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(before + selected)
	rt.Must(t, err)
	repository(t, files{"main.tf": service, "provider.tf": inBlock(before + selected + before), ".runshim.hcl": utf16})
	adopt(t, files{"provider.tf": inBlock(after + selected + after + "include = [\".runshim.hcl\"]\n"), ".runshim.hcl": after + selected})
}

func TestTerragruntsUnitsAreToldTheirInclude(t *testing.T) {
	repository(t, files{
		".runshim.hcl": list, "app/main.tf": service, "net/main.tf": bucket,
		"live/a/terragrunt.hcl": `terraform { source = "../..//app" }`, "live/a/.runshim.hcl": "inherit = true",
		"live/b/terragrunt.hcl": `terraform { source = "git::elsewhere" }`, "live/c/terragrunt.hcl": `terraform { source = "../..//net" }`,
	})
	loader := new(tfconfig.Loader)
	tree, err := roots.Scan(loader, ".")
	rt.Must(t, err)
	r, err := newPlanner(loader, tree.Dir, roots.Exclusions{}).forTerragrunt(tree.TerragruntUnits())
	rt.Must(t, err)
	want := map[string][]string{
		blockAround(`include = ["${get_repo_root()}/live/a/.runshim.hcl", "${get_repo_root()}/.runshim.hcl"]` + "\n"): {"live/a"},
		blockAround(`include = ["${get_repo_root()}/.runshim.hcl"]` + "\n"):                                           {"live/b"},
	}
	if !reflect.DeepEqual(r.unitsByBlock, want) {
		t.Errorf("got %q", r.unitsByBlock)
	}
}
