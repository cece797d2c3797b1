package status

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
)

// Command returns `runshim status`.
func Command() *cobra.Command {
	var asJSON, showValues, detailedExitCode bool
	cmd := &cobra.Command{
		Use:   "status [-- terraform plan ARG...]",
		Short: "Show what is serving, and where it differs from the configuration",
		Long: `Show each service, job and pool: whether it is ready, its image, which revisions
get its traffic, and who wrote it last.

Below that comes each field whose live value is not the configured one, with the
list that keeps it, or that the next apply reverts it. Each name on the left is
valid in a list. Images and traffic are shown, other values only with
--show-values, and sensitive values never.

It makes one plan, so it needs init, credentials and the variables' values. It
writes nothing and does not lock the state.`,
		Example: `  runshim status
  runshim status --show-values -- terraform plan -var-file=prod.tfvars
  runshim status --recursive --json
  runshim status --recursive --detailed-exitcode    # as a nightly job`,
		Args: cobra.MatchAll(job.CheckPlanCommand, checkComparesWithLive),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcomes, err := job.RunTrials(cmd, args, func(ctx context.Context, t tfcli.Trial, temporary string) (report, error) {
				return run(ctx, t, temporary, showValues)
			})
			if asJSON {
				err = job.PrintOutcomesOrJSON(cmd, true, outcomes, err, newReportJSON)
			} else if err == nil {
				err = printText(cmd, outcomes)
			}
			if err == nil && detailedExitCode && anyResource(outcomes, resource.needsAttention) {
				return job.ExitStatus(2)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, also on failure")
	cmd.Flags().BoolVar(&showValues, "show-values", false, "show every value that is not sensitive, and not only images and traffic")
	cmd.Flags().BoolVar(&detailedExitCode, "detailed-exitcode", false,
		"exit 2 for drift that nothing keeps, a resource that is not ready, an untrusted image or a plan that would stop")
	cmd.Flags().SetInterspersed(false)
	return job.Recursive(cmd)
}

func checkComparesWithLive(_ *cobra.Command, args []string) error {
	if name := tfcli.ParseCommand(args).Option("-destroy", "-refresh-only", "-refresh"); name != "" {
		return fmt.Errorf("status compares what is live with the configuration: leave out %s", name)
	}
	return nil
}
