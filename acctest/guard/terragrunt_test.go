package guard

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func withTerragrunt(m machine.Machine) machine.Machine {
	m.T.Helper()
	path, err := machine.Rig.Tools.Path(m.T.Context(), tools.Terragrunt)
	rt.Must(m.T, err)
	m.AddToPath(filepath.Dir(path))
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
	commit(remote)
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

const generatedGuard = `
generate "runshim_guard" {
  path      = "runshim_override.tf"
  if_exists = "overwrite_terragrunt"
  contents  = <<-EOT
    provider "google" {
      ml_engine_custom_endpoint = "` + sentence + `"
    }
  EOT
}
`

// The recipe's hook, with lists in files and a generated guard.
func TestTerragruntRecipe(t *testing.T) {
	t.Parallel()
	const plan, applyPlan = "terragrunt run --all -- plan -out=tfplan", "terragrunt run --all -- apply tfplan"
	guarded := rootFile(t) + generatedGuard
	origin := withTerragrunt(newMachine(t, rig.Setup{}, files{
		"root.hcl":                 guarded + recipe(t, "Terragrunt")[1],
		".runshim.hcl":             "ignore {\n fields = [\"image\"]\n names = [\"cloned\", \"inline\"]\n}",
		"live/git/terragrunt.hcl":  include + gitSource(t, files{"app/main.tf": module("cloned")}),
		"live/none/terragrunt.hcl": include + `dependency "git" { config_path = "../git" }` + "\ninputs = dependency.git.outputs",
		"live/none/main.tf":        module("inline"),

		"live/local/terragrunt.hcl": include + `terraform { source = "../../modules//app" }`,
		"live/local/.runshim.hcl":   "inherit = true\n" + ignoreImage,
		"modules/app/main.tf":       module("copied"),
	}))
	origin.OK("git init -q && terragrunt run --all -- apply")
	commit(origin)
	origin.Set("image", "app:2")

	m := withTerragrunt(clone(t, origin))
	m.Setenv("TF_VAR_description", "new")
	if output := m.OK(plan); strings.Count(output, `"old" -> "new"`) != 3 || strings.Contains(output, "app:1") || strings.Contains(output, "Warning") {
		t.Error(output)
	}
	m.Set("image", "app:3")
	m.OK(applyPlan)
	m.Live("description", "new")
	m.Live("image", "app:3")
	rt.Contains(t, m.OK("cd live/git && terragrunt output && terragrunt init && terragrunt state list"), `name = "cloned"`, "_service.cloned")

	// From a cache outside the repository, no search leads to the settings.
	m.Setenv("ELSEWHERE", t.TempDir())
	const elsewhere = `export TG_DOWNLOAD_DIR="$ELSEWHERE" && cd live/git && `
	m.Stops(elsewhere+"terragrunt apply -auto-approve", noSettings)
	rt.Contains(t, m.OK(`export RUNSHIM_CONFIG="$PWD/.runshim.hcl" && `+elsewhere+"terragrunt plan"), "No changes.")

	m.Stops("rm .runshim.hcl && cd live/git && terragrunt apply -auto-approve", noSettings)

	unhooked := withTerragrunt(clone(t, origin))
	unhooked.WriteFiles(files{"root.hcl": guarded})
	unhooked.Stops("cd live/git && terragrunt apply -auto-approve", sentence)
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
	m.OK("git init -q; cd api; terragrunt init; runshim require; runshim run -- terragrunt apply -auto-approve")
	m.Set("image", "app:2")
	rt.Contains(t, m.OK("cd api && runshim run -- terragrunt plan"), "No changes.")
	m.Stops("cd api && terragrunt apply -auto-approve", sentence)
}

func TestTheTerragruntRecipeThatAdoptPrints(t *testing.T) {
	t.Parallel()
	const entries = "lifecycle { ignore_changes = [template[0].containers[0].image] }"
	base := rootFile(t)
	m := withTerragrunt(newMachine(t, rig.Setup{}, files{
		"root.hcl":                base,
		"live/api/terragrunt.hcl": include + `terraform { source = "../../modules//app" }`,
		"modules/app/main.tf":     service("api", entries),
	}))
	m.OK("git init -q && cd live/api && terragrunt apply -auto-approve")
	commit(m)
	m.Set("image", "app:2")

	printed := m.Shell(0, `runshim adopt -auto-approve && test -z "$(git status --porcelain)"`)
	blocks := regexp.MustCompile(`(?ms)^\w+ {.*?^}\n`).FindAllString(printed.Stdout, -1)
	if len(blocks) != 2 {
		t.Fatal(printed.Output())
	}
	rt.Contains(t, printed.Stdout, "delete these from ignore_changes:\n  modules/app/main.tf:3: google_cloud_run_v2_service.api: template[0].containers[0].image")
	withBlock := strings.Replace(base, `"provider \"google\" { region = \"us-central1\" }"`, "<<EOT\nprovider \"google\" {\n"+blocks[0]+"}\nEOT", 1)
	m.WriteFiles(files{"root.hcl": withBlock, "modules/app/main.tf": service("api")})
	m.Stops("cd live/api && terragrunt apply -auto-approve", "Needs runshim. Run: runshim install")
	m.WriteFiles(files{"root.hcl": withBlock + blocks[1]})
	m.Quiet("cd live/api && terragrunt plan")

	// The page has the same hook, and a block that shares the image.
	page := recipe(t, "Terragrunt")
	rt.Contains(t, page[1], blocks[1])
	_, backend, _ := strings.Cut(base, "\n}\n")
	m.WriteFiles(files{"root.hcl": backend + page[0] + page[1]})
	rt.Contains(t, m.OK("cd live/api && terragrunt apply -auto-approve"), "only saves its record")
	m.Live("image", "app:2")
}
