package adopt

import (
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/cli/migrate"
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

func printRecipe(cmd *cobra.Command, recipe migrate.Recipe) {
	if len(recipe.Units) == 0 {
		return
	}
	cmd.Printf("\nadopt edits nothing for Terragrunt's units: %s.\n", strings.Join(recipe.Units, ", "))
	for _, block := range recipe.Blocks {
		cmd.Printf("\nAdd this inside the generated provider block of %s:\n\n%s", block.Provider, block.Text)
	}
	cmd.Printf("\nAdd this to the file that every unit includes:\n\n%s", terragruntHook)
	cmd.Print("\nDelete any runshim_override.tf that a unit has or generates, since it would disarm the block.\n")
	job.PrintSection(cmd.OutOrStdout(), "Then delete these from ignore_changes:", recipe.Going)
	job.PrintSection(cmd.ErrOrStderr(), leftHeading, recipe.Left)
	job.PrintSection(cmd.ErrOrStderr(), "Warning: the modules of these units could not be read, so their ignore_changes stays:", recipe.Unread)
}
