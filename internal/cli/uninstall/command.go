// Package uninstall gives a root module's providers back to upstream.
package uninstall

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"runshim/internal/cli/change"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
)

// Command returns `runshim uninstall`.
func Command() *cobra.Command {
	return job.PerRootModule(job.Recursive(&cobra.Command{
		Use:   "uninstall",
		Short: "Take runshim out of this repository again",
		Long: `Give the pinned providers back to upstream and remove runshim's hash from the
lock file. No init is needed afterwards, and state is not touched. Hashes that
runshim lock has added stay, until runshim lock --remove.

Upstream alone refuses the runshim block, so that must go too. It honours no
list either: read the next plan with care.`,
		Example: `  runshim uninstall
  runshim -chdir=envs/prod uninstall`,
		Args: cobra.NoArgs,
	}), job.Exclusively(locate.Open, uninstall))
}

func uninstall(ctx context.Context, repo locate.Repository) (report change.Report, err error) {
	report.Results, err = install.Installer{Repo: repo}.Uninstall()
	if len(report.Results) == 0 && err == nil {
		report.Notes = append(report.Notes, fmt.Sprintf("%s in %s", install.NotInstalled, repo.DataDir))
	}
	if report.Has(install.Removed, install.NeedsInit) {
		report.WarnOfUpstreamAlone(job.Survey(ctx, repo))
	}
	report.WarnOfOverrides(repo)
	return report, err
}
