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

// generating returns a root file whose generated provider has a runshim block.
func generating(rootFile, block string) string {
	return strings.Replace(rootFile, `"provider \"google\" { region = \"us-central1\" }"`, "<<EOT\nprovider \"google\" {\n"+block+"}\nEOT", 1)
}

// The units have lists in a file that an earlier release found by itself.
func TestTheTerragruntRecipeThatAdoptPrints(t *testing.T) {
	t.Parallel()
	const plan, applyPlan = "terragrunt run --all -- plan -out=tfplan", "terragrunt run --all -- apply tfplan"
	base := rootFile(t)
	origin := withTerragrunt(newMachine(t, rig.Setup{}, files{
		"root.hcl":                  base,
		".runshim.hcl":              ignoreImage,
		"live/git/terragrunt.hcl":   include + gitSource(t, files{"app/main.tf": module("cloned")}),
		"live/none/terragrunt.hcl":  include + `dependency "git" { config_path = "../git" }` + "\ninputs = dependency.git.outputs",
		"live/none/main.tf":         module("inline"),
		"live/local/terragrunt.hcl": include + `terraform { source = "../../modules//app" }`,
		"modules/app/main.tf":       module("copied"),
	}))
	origin.OK("git init -q && terragrunt run --all -- apply")
	commit(origin)
	origin.Set("image", "app:2")

	m := withTerragrunt(clone(t, origin))
	printed := m.Shell(0, `runshim adopt -auto-approve && test -z "$(git status --porcelain)"`)
	blocks := regexp.MustCompile(`(?ms)^\w+ {.*?^}\n`).FindAllString(printed.Stdout, -1)
	if len(blocks) != 2 {
		t.Fatal(printed.Output())
	}
	block, hook := blocks[0], blocks[1]
	rt.Contains(t, recipe(t, "Terragrunt")[1], hook)
	const applyOne = "cd live/git && terragrunt apply -auto-approve"
	m.WriteFiles(files{"root.hcl": base + hook})
	m.Stops(applyOne, "runshim adopt")
	m.WriteFiles(files{"root.hcl": generating(base, block)})
	m.Stops("rm -r live/git/.terragrunt-cache && "+applyOne, sentence)

	m.WriteFiles(files{"root.hcl": generating(base, block) + hook})
	m.Setenv("TF_VAR_description", "new")
	m.Setenv("TG_DOWNLOAD_DIR", t.TempDir()) // include does not depend on where the cache is
	if output := m.OK(plan); strings.Count(output, `"old" -> "new"`) != 3 || strings.Contains(output, "app:1") || strings.Contains(output, "Warning") {
		t.Error(output)
	}
	m.Set("image", "app:3")
	m.OK(applyPlan)
	m.Live("description", "new")
	m.Live("image", "app:3")
	rt.Contains(t, m.OK("cd live/git && terragrunt output && terragrunt init && terragrunt state list"), `name = "cloned"`, "_service.cloned")
	m.Stops("rm .runshim.hcl && "+applyOne, "cannot read", ".runshim.hcl")
}

// The page's block, with no hook.
func TestTerragruntUnderRun(t *testing.T) {
	t.Parallel()
	_, backend, _ := strings.Cut(rootFile(t), "\n}\n")
	m := withTerragrunt(newMachine(t, rig.Setup{CLI: tools.OpenTofu111}, files{
		"root.hcl":           backend + recipe(t, "Terragrunt")[0],
		"api/terragrunt.hcl": include + gitSource(t, files{"app/main.tf": module("api")}),
	}))
	m.Setenv("TG_TF_PATH", "")
	m.OK("git init -q; cd api; terragrunt init; runshim run -- terragrunt apply -auto-approve")
	m.Set("image", "app:2")
	rt.Contains(t, m.OK("cd api && runshim run -- terragrunt plan"), "No changes.")
	m.Stops("cd api && terragrunt apply -auto-approve", sentence)
}
