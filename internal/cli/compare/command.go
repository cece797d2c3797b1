package compare

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
)

// Command returns `runshim compare`.
func Command() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "compare [-- terraform plan ARG...]",
		Short: "Plan with and without runshim, and show what vanished",
		Long: `Plan twice, with upstream alone and through runshim, and show for each resource
both actions and the rules that fired. It applies nothing, prints no value and
leaves no plan file. It needs init, and works with or without runshim install.

Without a command it runs terraform or tofu, as the lock file and PATH suggest.`,
		Example: `  runshim compare
  runshim compare -- tofu plan -var-file=prod.tfvars
  runshim compare --json | jq .total
  runshim compare --recursive`,
		Args: job.CheckPlanCommand,
		RunE: func(cmd *cobra.Command, args []string) error { return runCompare(cmd, args, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().SetInterspersed(false)
	return job.Recursive(cmd)
}

func runCompare(cmd *cobra.Command, planCommand []string, asJSON bool) error {
	progress := func(stage string) {
		if !job.IsRecursive(cmd) {
			cmd.PrintErrln(stage)
		}
	}
	outcomes, err := job.RunTrials(cmd, planCommand, func(ctx context.Context, t tfcli.Trial, temporary string) (*Report, error) {
		return run(ctx, t, temporary, progress)
	})
	switch {
	case err != nil:
		return err
	case job.IsRecursive(cmd) && asJSON:
		return errors.Join(job.WriteIndented(cmd.OutOrStdout(), combine(outcomes)), job.Failure(cmd, outcomes))
	case job.IsRecursive(cmd):
		err = job.PrintOutcomes(cmd, outcomes)
		cmd.Println(combine(outcomes).Total)
		return err
	case outcomes[0].Err != nil:
		return outcomes[0].Err
	case asJSON:
		return job.WriteIndented(cmd.OutOrStdout(), single{formatVersion, outcomes[0].Report})
	}
	cmd.PrintErrln()
	return job.PrintOutcomes(cmd, outcomes)
}

const formatVersion = "1.0"

// single is the document that --json prints.
type single struct {
	FormatVersion string `json:"format_version"`
	*Report
}

// Combined is the document that --recursive --json prints.
type Combined struct {
	FormatVersion string       `json:"format_version"`
	RootModules   []RootModule `json:"root_modules"`
	Total         Total        `json:"total"` // of the comparisons that succeeded
}

// RootModule has either a comparison or an error.
type RootModule struct {
	Path string `json:"path"`
	*Report
	Error string `json:"error,omitzero"`
}

func combine(outcomes []job.Outcome[*Report]) Combined {
	all := Combined{FormatVersion: formatVersion}
	for _, o := range outcomes {
		entry := RootModule{Path: o.Path, Report: o.Report}
		if o.Err != nil {
			entry.Error = o.Err.Error()
		} else {
			all.Total.add(o.Report.Resources...)
		}
		all.RootModules = append(all.RootModules, entry)
	}
	return all
}
