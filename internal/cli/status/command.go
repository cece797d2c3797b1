package status

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
	"runshim/normalize/rules"
)

// Command returns `runshim status`.
func Command() *cobra.Command {
	var asJSON, showValues bool
	cmd := &cobra.Command{
		Use:   "status [-- terraform plan ARG...]",
		Short: "Show what is live that the configuration does not say",
		Long: `Show each field whose live value is not the configured one, with the list that
keeps it, or that the next apply reverts it. Each name on the left is valid in a
list. Images are shown, other values only with --show-values, and sensitive
values never.

It makes one plan, so it needs init, credentials and the variables' values. It
writes nothing and does not lock the state.`,
		Example: `  runshim status
  runshim status --show-values -- terraform plan -var-file=prod.tfvars
  runshim status --recursive --json`,
		Args: cobra.MatchAll(job.CheckPlanCommand, checkComparesWithLive),
		RunE: func(cmd *cobra.Command, args []string) error {
			outcomes, err := job.RunTrials(cmd, args, func(ctx context.Context, t tfcli.Trial, temporary string) (statusReport, error) {
				return statusOf(ctx, t, temporary, showValues)
			})
			return job.PrintOutcomesOrJSON(cmd, asJSON, outcomes, err, newStatusJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, also on failure")
	cmd.Flags().BoolVar(&showValues, "show-values", false, "show every value that is not sensitive, and not only images")
	cmd.Flags().SetInterspersed(false)
	return job.Recursive(cmd)
}

func checkComparesWithLive(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if name := tfcli.ParseCommand(args).Option("-destroy", "-refresh-only", "-refresh"); name != "" {
		return fmt.Errorf("status compares what is live with the configuration: leave out %s", name)
	}
	return nil
}

func statusOf(ctx context.Context, t tfcli.Trial, temporary string, showValues bool) (statusReport, error) {
	report, err := Run(ctx, t, temporary, showValues)
	if err != nil {
		return statusReport{}, err
	}
	survey := job.Survey(ctx, t.Repo)
	if hiding := hidingResources(survey); len(hiding) > 0 {
		report.Warnings = append(report.Warnings, "status cannot see the fields in the ignore_changes of "+strings.Join(hiding, ", ")+".")
	}
	// This plan went through runshim. The user's next one may not, and then no list keeps anything.
	if len(report.Resources) > 0 && slices.ContainsFunc(t.Repo.Pins, func(pin locate.Pin) bool { return pin.Package.IsUpstream() }) {
		report.Warnings = append(report.Warnings, inspect.Advice(survey)...)
	}
	return statusReport{report}, nil
}

// A statusReport has no list of resources where the plan failed.
type statusReport struct{ Report }

func (r statusReport) Print(stdout, stderr io.Writer) {
	if r.Resources != nil {
		_, _ = io.WriteString(stdout, r.String())
		job.PrintWarnings(stderr, r.Warnings)
	}
}

type statusJSON struct {
	job.OutcomeJSON
	Report
}

func newStatusJSON(head job.OutcomeJSON, r statusReport) statusJSON {
	return statusJSON{head, Report{Resources: job.OrEmpty(r.Resources), Warnings: job.OrEmpty(r.Warnings)}}
}

// hidingResources returns the Cloud Run resources whose ignore_changes has an entry that no rule covers.
func hidingResources(survey tfconfig.Survey) []string {
	var addresses []string
	for _, module := range survey.Root.All() {
		for _, resource := range module.CloudRun() {
			hides := func(e tfconfig.IgnoredEntry) bool {
				return e.Path == nil || rules.Covering(resource.Type(), e.Path) == ""
			}
			if slices.ContainsFunc(resource.IgnoreChanges(), hides) {
				addresses = append(addresses, module.Qualify(strings.Join(resource[0].Labels, ".")))
			}
		}
	}
	return addresses
}
