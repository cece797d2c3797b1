package cli

import (
	"strings"

	"runshim/internal/cli/job"

	"github.com/spf13/cobra"
)

// addCompletion adds the completion command, and completes each command's
// arguments as its usage line describes them.
func addCompletion(root *cobra.Command) {
	_ = root.MarkPersistentFlagDirname(job.ChdirFlag)
	for _, cmd := range root.Commands() {
		switch {
		case strings.HasSuffix(cmd.Use, "[DIR]"):
			cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case cmd.Use == cmd.Name():
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		// cobra checks arguments only where there is something to run.
		completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		completion.Example = `  source <(runshim completion bash)
  runshim completion fish > ~/.config/fish/completions/runshim.fish`
	}
}
