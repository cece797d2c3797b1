package compare

import (
	"context"
	"errors"
	"fmt"
	"io"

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

// A compareReport has no comparison where a plan failed.
type compareReport struct{ *Report }

func (r compareReport) Print(stdout, stderr io.Writer) {
	if r.Report == nil {
		return
	}
	_, _ = io.WriteString(stdout, r.String())
	for _, warning := range r.Warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s: %s\n", warning.Address, warning.Text)
	}
}

func runCompare(cmd *cobra.Command, planCommand []string, asJSON bool) error {
	outcomes, err := compareRootModules(cmd, planCommand)
	if err != nil {
		return err
	}
	if !job.IsRecursive(cmd) {
		switch only := outcomes[0]; {
		case only.Err != nil:
			return only.Err
		case asJSON:
			return job.WriteIndented(cmd.OutOrStdout(), only.Report.Report)
		}
		cmd.PrintErrln()
		return job.PrintOutcomes(cmd, outcomes)
	}
	var all Combined
	for _, o := range outcomes {
		all.Add(o.Path, o.Report.Report, o.Err)
	}
	if asJSON {
		return errors.Join(job.WriteIndented(cmd.OutOrStdout(), all), job.Failure(cmd, outcomes))
	}
	err = job.PrintOutcomes(cmd, outcomes)
	cmd.Println(all.Total)
	return err
}

func compareRootModules(cmd *cobra.Command, planCommand []string) ([]job.Outcome[compareReport], error) {
	progress := func(stage string) {
		if !job.IsRecursive(cmd) {
			cmd.PrintErrln(stage)
		}
	}
	return job.RunTrials(cmd, planCommand, func(ctx context.Context, t tfcli.Trial, temporary string) (compareReport, error) {
		report, err := Run(ctx, t, temporary, progress)
		if err != nil {
			return compareReport{}, err
		}
		return compareReport{&report}, nil
	})
}
