package guard

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func withTerragrunt(m *machine) *machine {
	m.t.Helper()
	path, err := shared.Tools.Path(m.t.Context(), tools.Terragrunt)
	rt.Must(m.t, err)
	m.addToPath(filepath.Dir(path))
	m.Setenv("TG_TF_PATH", m.CLIPath)
	m.Setenv("TG_NON_INTERACTIVE", "true")
	m.Setenv("TG_NO_COLOR", "true")
	m.Setenv("TG_LOG_FORMAT", "bare")
	return m
}

// module is a service whose description comes from an environment variable.
func module(name string) string {
	return service(name, "description = var.description") + `
variable "description" { default = "old" }
output "name" { value = "` + name + `" }`
}

// gitSource publishes a module in a repository of its own, as a unit's terraform block.
func gitSource(t *testing.T, content files) string {
	remote := newMachine(t, rig.Setup{}, content)
	remote.commit()
	return fmt.Sprintf("terraform { source = \"git::file://%s//app\" }\n", remote.Dir)
}

// rootFile generates a provider block and a backend, as most do.
func rootFile(t *testing.T) string {
	return fmt.Sprintf(`
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite_terragrunt"
  contents  = "provider \"google\" { region = \"us-central1\" }"
}
remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite_terragrunt" }
  config   = { path = "%s/${path_relative_to_include()}.tfstate" }
}
`, t.TempDir())
}

const include = `include "root" { path = find_in_parent_folders("root.hcl") }` + "\n"

func TestTerragruntRecipe(t *testing.T) {
	t.Parallel()
	blocks := recipe(t, "Terragrunt")
	plan, applyPlan, _ := strings.Cut(blocks[1], "\n")
	base := rootFile(t)
	origin := withTerragrunt(newMachine(t, rig.Setup{}, files{
		"root.hcl":                 base + blocks[0],
		".runshim.hcl":             "ignore {\n fields = [\"image\"]\n names = [\"cloned\", \"inline\"]\n}",
		"live/git/terragrunt.hcl":  include + gitSource(t, files{"app/main.tf": module("cloned")}),
		"live/none/terragrunt.hcl": include + `dependency "git" { config_path = "../git" }` + "\ninputs = dependency.git.outputs",
		"live/none/main.tf":        module("inline"),

		"live/local/terragrunt.hcl": include + `terraform { source = "../../modules//app" }`,
		"live/local/.runshim.hcl":   "inherit = true\n" + ignoreImage,
		"modules/app/main.tf":       module("copied"),
	}))
	origin.ok("git init -q && terragrunt run --all -- apply")
	origin.commit()
	origin.deploy("app:2")

	m := withTerragrunt(origin.clone(t))
	m.Setenv("TF_VAR_description", "new")
	if output := m.ok(plan); strings.Count(output, `"old" -> "new"`) != 3 || strings.Contains(output, "app:1") || strings.Contains(output, "Warning") {
		t.Error(output)
	}
	m.deploy("app:3")
	m.ok(applyPlan)
	m.live("description", "new")
	m.live("image", "app:3")
	rt.Contains(t, m.ok("cd live/git && terragrunt output && terragrunt init && terragrunt state list"), `name = "cloned"`, "_service.cloned")

	// From a cache outside the repository, no search leads to the settings.
	m.Setenv("ELSEWHERE", t.TempDir())
	const elsewhere = `export TG_DOWNLOAD_DIR="$ELSEWHERE" && cd live/git && `
	m.stops(elsewhere+"terragrunt apply -auto-approve", noSettings)
	rt.Contains(t, m.ok(`export RUNSHIM_CONFIG="$PWD/.runshim.hcl" && `+elsewhere+"terragrunt plan"), "No changes.")

	m.stops("rm .runshim.hcl && cd live/git && terragrunt apply -auto-approve", noSettings)

	guardAlone, _, _ := strings.Cut(blocks[0], "\nterraform {")
	unhooked := withTerragrunt(origin.clone(t))
	unhooked.write(files{"root.hcl": base + guardAlone})
	unhooked.stops("cd live/git && terragrunt apply -auto-approve", sentence)
}

// With no hook, the guard is a file of the unit, and the module brings an empty settings file.
func TestTerragruntUnderRun(t *testing.T) {
	t.Parallel()
	m := withTerragrunt(newMachine(t, rig.Setup{CLI: tools.OpenTofu111}, files{
		"root.hcl":           rootFile(t),
		"api/terragrunt.hcl": include + gitSource(t, files{"app/main.tf": module("api"), "app/.runshim.hcl": ""}),
		"api/.runshim.hcl":   ignoreImage,
	}))
	m.Setenv("TG_TF_PATH", "")
	m.ok("git init -q; cd api; " + recipe(t, "Terragrunt")[2])
	m.deploy("app:2")
	rt.Contains(t, m.ok("cd api && runshim run -- terragrunt plan"), "No changes.")
	m.stops("cd api && terragrunt apply -auto-approve", sentence)
}
