package adopt

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/roots"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

// terragruntHook names every command that loads providers. Terragrunt copies the
// unit's lock file into its cache before each, so install has to run each time.
const terragruntHook = `terraform {
  before_hook "runshim" {
    commands = [
      "apply", "console", "destroy", "force-unlock", "graph", "import", "output", "plan", "providers",
      "refresh", "show", "state", "taint", "test", "untaint", "validate", "workspace",
    ]
    execute = ["sh", "-c", "runshim install >&2 && runshim check >&2"]
  }
}
`

// A recipe is what Terragrunt's units need in the provider blocks that they generate.
type recipe struct {
	// unitsByBlock holds, by the runshim block that they need, the units that have a
	// Cloud Run resource or may have one.
	unitsByBlock map[string][]string
	// upgrades is true if a unit has files of lists, or an earlier release's guard.
	upgrades bool
}

func (p *planner) forTerragrunt(dirs []string) (recipe, error) {
	r := recipe{unitsByBlock: map[string][]string{}}
	for _, dir := range dirs {
		source := p.loader.TerragruntSource(dir)
		module := p.loader.Load(cmp.Or(source.Dir, dir), tfconfig.BothCLIs, "")
		isKnown := (source.Dir != "" || source.Source == "" && len(module.Files) > 0) && module.Faults() == nil && len(module.MissingModules()) == 0
		unnamed := settings.Settings{Dir: dir}.UnnamedFile()
		if isKnown && !module.UsesCloudRun() && (unnamed == nil || unnamed.OnlyCloudRun) {
			continue
		}
		include, err := unitInclude(dir, module.Dir)
		if err != nil {
			return r, err
		}
		block := blockAround(include)
		r.unitsByBlock[block] = append(r.unitsByBlock[block], p.short(dir))
		r.upgrades = r.upgrades || include != ""
	}
	return r, nil
}

// unitInclude returns a unit's line of include, or "". Terragrunt runs the CLI in its cache, so
// the paths start at the repository's top, or else at the unit.
func unitInclude(dir, moduleDir string) (string, error) {
	var paths []string
	if own := filepath.Join(moduleDir, settings.FileName); moduleDir != dir && slices.Contains(settings.FilesAbove(moduleDir), own) {
		paths = append(paths, own) // Terragrunt copies it with the module
	}
	former, err := formerFiles(dir)
	if paths = append(paths, former...); len(paths) == 0 && (settings.Settings{Dir: dir}).UnnamedFile() == nil {
		return "", err
	}
	start, function := roots.RepositoryOf(dir), "get_repo_root"
	if start == "" {
		start, function = dir, "get_terragrunt_dir"
	}
	for i, path := range paths {
		relative, _ := filepath.Rel(start, path)
		// Terragrunt reads the text as a template before the CLI does.
		escaped := strings.NewReplacer("${", "$${", "%{", "%%{").Replace(quoted(filepath.ToSlash(relative)))
		paths[i] = `"${` + function + `()}/` + escaped[1:]
	}
	return settings.IncludeArgument + " = [" + strings.Join(paths, ", ") + "]\n", err
}

const terragruntUpgrade = `
Delete any runshim_override.tf that a unit has or generates. If a module that is
downloaded brings its own .runshim.hcl, add ".runshim.hcl" to include too.
`

func printRecipe(cmd *cobra.Command, r recipe) {
	if len(r.unitsByBlock) == 0 {
		return
	}
	cmd.Printf("adopt edits nothing for Terragrunt's units, and their ignore_changes stays.\n")
	for _, block := range slices.Sorted(maps.Keys(r.unitsByBlock)) {
		job.PrintSection(cmd.OutOrStdout(), "\nFor these units:", r.unitsByBlock[block])
		cmd.Printf("add this inside each google or google-beta provider block that Terragrunt generates:\n\n%s", block)
	}
	cmd.Printf("\nAdd this to the file that every unit includes:\n\n%s", terragruntHook)
	if r.upgrades {
		cmd.Print(terragruntUpgrade)
	}
	cmd.Println()
}
