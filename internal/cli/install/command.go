// Package install puts runshim in front of a root module's providers.
package install

import (
	"bytes"
	"context"
	"os"

	"github.com/spf13/cobra"

	"runshim/internal/cli/change"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// Command returns `runshim install`.
func Command() *cobra.Command {
	return job.PerRootModule(job.Recursive(&cobra.Command{
		Use:   "install",
		Short: "Put runshim in front of this repository's pinned providers",
		Long: `Put runshim in front of the google and google-beta providers that init has
installed, and add its hash to the lock file. Upstream is not copied, and no .tf
file, CLI configuration, plugin cache or mirror is changed.

Run it after init in a fresh clone, and after upgrading upstream or runshim.
It is safe to repeat.`,
		Example: `  terraform init && runshim install
  runshim -chdir=envs/prod install`,
		Args: cobra.NoArgs,
	}), job.Exclusively(Run))
}

// Run installs runshim in the root module in dir.
func Run(_ context.Context, dir string) (report change.Report, err error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return report, err
	}
	self, err := os.Executable()
	if err != nil {
		return report, err
	}
	before, _ := os.ReadFile(repo.LockPath())
	if report.Results, err = (install.Installer{Repo: repo}).Install(self); err != nil {
		return report, err
	}
	if after, _ := os.ReadFile(repo.LockPath()); !bytes.Equal(before, after) {
		report.Notes = append(report.Notes, lockfile.Name+" now permits this build of runshim. Committing that is optional.\n`runshim uninstall` undoes it all.")
	}
	var programs []string
	for _, pin := range repo.Pins {
		if program, ok := pin.Package.Executable(); ok {
			programs = append(programs, program)
		}
	}
	report.Warnings = append(report.Warnings, inspect.ReleaseWarnings(repo, programs)...)
	report.WarnOfOverrides(repo)
	report.AdviseGuard(repo)
	return report, nil
}
