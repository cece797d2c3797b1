package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"runshim/internal/install"
	"runshim/internal/locate"
)

func uninstallCommand() *cobra.Command {
	return perRootModule(&cobra.Command{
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
	}, exclusively(uninstallJob))
}

func uninstallJob(_ context.Context, dir string) (report changeReport, err error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return report, err
	}
	report.results, err = install.Installer{Repo: repo}.Uninstall()
	if len(report.results) == 0 && err == nil {
		report.notes = append(report.notes, fmt.Sprintf("%s in %s", install.NotInstalled, repo.DataDir))
	}
	if report.has(install.Removed, install.NeedsInit) {
		report.warnOfUpstreamAlone(repo)
	}
	report.warnOfOverrides(repo)
	return report, err
}
