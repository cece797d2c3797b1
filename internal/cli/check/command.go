// Package check says whether plans in a root module go through runshim.
package check

import (
	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/locate"
)

type options struct{ strict, localPlans, recursive bool }

// Command returns `runshim check`.
func Command() *cobra.Command {
	var asJSON bool
	var o options
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether plans here go through runshim",
		Long: `Exit 0 if every pinned google and google-beta provider goes through runshim,
the lists are valid, and each runshim block would stop a run without runshim.
Say how, with which upstream and which lists. Otherwise exit 1 and say why not.
Nothing is changed.

Run it with --strict in CI. It then also fails on every warning, on Cloud Run
resources whose provider has no runshim block, and on a release of runshim other
than the locked one.`,
		Example: `  runshim install && runshim check
  runshim -chdir=envs/prod check
  runshim check --recursive --strict --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.recursive = job.IsRecursive(cmd)
			outcomes, err := job.Run(cmd, job.Shared(locate.OpenBeforeInit, o.check))
			return job.PrintOutcomesOrJSON(cmd, asJSON, outcomes, err, newCheckJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, also on failure")
	cmd.Flags().BoolVar(&o.strict, "strict", false, "also fail on a warning, and on Cloud Run resources that nothing protects")
	cmd.Flags().BoolVar(&o.localPlans, "local-plans", false, "the remote or cloud backend only stores state, so do not warn of it")
	return job.Recursive(cmd)
}
