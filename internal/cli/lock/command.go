// Package lock pins a release of runshim for a team.
package lock

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"runshim/internal/cli/builds"
	"runshim/internal/cli/change"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// Command returns `runshim lock`.
func Command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Pin a release of runshim, and lock its hashes for every platform",
		Long: `Add to the lock file the hash of runshim for every platform, in place of those
of a release that was locked before, and pin the release in .runshim-release.json.
Commit both. runshim install then leaves the lock file alone on every machine
that has this release. With another one it warns, and check --strict fails.

The hashes come from the release's archives, which are checked against its
SHA256SUMS. Nothing is downloaded or installed, and no init is needed.`,
		Example: `  runshim lock --release ~/Downloads/runshim-1.2.0
  runshim lock --release dist --platform linux_amd64,darwin_arm64 --recursive
  runshim lock --remove`,
		Args: cobra.NoArgs,
	}
	flags := builds.AddFlags(cmd, "all of the release's")
	locked := sync.OnceValues(func() (hashedRelease, error) { return hashRelease(flags) })
	return job.PerRootModule(job.Recursive(cmd), job.Exclusively(locate.Open, func(_ context.Context, repo locate.Repository) (report change.Report, err error) {
		if flags.Remove {
			report.Results, err = install.Installer{Repo: repo}.Unlock()
			return report, err
		}
		release, err := locked()
		if err != nil {
			return report, err
		}
		if report.Results, err = (install.Installer{Repo: repo}).Lock(release.Release); err == nil {
			release.explain(&report, repo)
		}
		return report, err
	}))
}

// A hashedRelease is what lock needs of a release, for any number of root modules.
type hashedRelease struct {
	install.Release
	platforms []locate.Platform
	// otherBuild is set if the release's runshim for this machine is not the running one.
	otherBuild bool
}

func hashRelease(f *builds.Flags) (hashedRelease, error) {
	release, err := f.Release()
	if err != nil {
		return hashedRelease{}, err
	}
	self, err := builds.OwnProgram()
	if err != nil {
		return hashedRelease{}, err
	}
	r := hashedRelease{Release: install.Release{Version: release.Version}, platforms: f.Platforms}
	if len(r.platforms) == 0 {
		r.platforms = release.Platforms()
	}
	for _, platform := range r.platforms {
		program, err := release.Program(platform)
		if err != nil {
			return r, err
		}
		r.otherBuild = r.otherBuild || platform == locate.ThisPlatform && !bytes.Equal(program, self)
		r.Add(platform, program)
	}
	return r, nil
}

func (r hashedRelease) explain(report *change.Report, repo locate.Repository) {
	if report.Has(install.Locked, install.AlreadyLocked) {
		command := []string{repo.Pins[0].CLI(), "providers", "lock"}
		for _, platform := range r.platforms {
			command = append(command, "-platform="+string(platform))
		}
		report.Notes = append(report.Notes, fmt.Sprintf("%s permits runshim %s on %s, and %s pins that release.\n"+
			"Commit both. `runshim lock --remove` undoes this. If init still adds upstream's own hash on some machine, lock that first:\n\n    %s",
			lockfile.Name, r.Version, locate.JoinPlatforms(r.platforms), install.PinName, shellescape.QuoteCommand(command)))
	}
	report.Warnings = append(report.Warnings, inspect.GitIgnoreWarnings(repo, []string{install.PinPath(repo)})...)
	if r.otherBuild {
		report.Warnings = append(report.Warnings, fmt.Sprintf("this runshim is not the one in release %s, so its `runshim install` will add one more hash. Use the release's own.", r.Version))
	}
}
