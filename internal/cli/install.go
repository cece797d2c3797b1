package cli

import (
	"bytes"
	"context"
	"os"

	"github.com/spf13/cobra"

	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

func installCommand() *cobra.Command {
	return perRootModule(&cobra.Command{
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
	}, exclusively(installJob))
}

func installJob(_ context.Context, dir string) (report changeReport, err error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return report, err
	}
	self, err := os.Executable()
	if err != nil {
		return report, err
	}
	before, _ := os.ReadFile(repo.LockPath())
	if report.results, err = (install.Installer{Repo: repo}).Install(self); err != nil {
		return report, err
	}
	if after, _ := os.ReadFile(repo.LockPath()); !bytes.Equal(before, after) {
		report.notes = append(report.notes, lockfile.Name+" now permits this build of runshim. Committing that is optional.\n`runshim uninstall` undoes it all.")
	}
	var programs []string
	for _, pin := range repo.Pins {
		if program, ok := pin.Package.Executable(); ok {
			programs = append(programs, program)
		}
	}
	report.warnings = append(report.warnings, releaseWarnings(repo, programs)...)
	report.warnOfOverrides(repo)
	report.adviseGuard(repo)
	return report, nil
}
