package cli

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

func lockCommand() *cobra.Command {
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
	flags := addBuildFlags(cmd, "all of the release's")
	locked := sync.OnceValues(flags.hashRelease)
	return perRootModule(cmd, exclusively(func(_ context.Context, dir string) (report changeReport, err error) {
		repo, err := locate.Open(dir)
		if err != nil {
			return report, err
		}
		if flags.remove {
			report.results, err = install.Installer{Repo: repo}.Unlock()
			return report, err
		}
		release, err := locked()
		if err != nil {
			return report, err
		}
		if report.results, err = (install.Installer{Repo: repo}).Lock(release.Release); err == nil {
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

func (f *buildFlags) hashRelease() (hashedRelease, error) {
	release, err := f.release()
	if err != nil {
		return hashedRelease{}, err
	}
	self, err := ownProgram()
	if err != nil {
		return hashedRelease{}, err
	}
	r := hashedRelease{Release: install.Release{Version: release.Version}, platforms: f.platforms}
	if len(r.platforms) == 0 {
		r.platforms = release.Platforms()
	}
	for _, platform := range r.platforms {
		program, err := release.Program(platform)
		if err != nil {
			return r, err
		}
		r.otherBuild = r.otherBuild || platform == locate.ThisPlatform && !bytes.Equal(program, self)
		if err := r.Add(platform, program); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r hashedRelease) explain(report *changeReport, repo locate.Repository) {
	if report.has(install.Locked, install.AlreadyLocked) {
		command := []string{repo.Pins[0].CLI(), "providers", "lock"}
		for _, platform := range r.platforms {
			command = append(command, "-platform="+string(platform))
		}
		report.notes = append(report.notes, fmt.Sprintf("%s permits runshim %s on %s, and %s pins that release.\n"+
			"Commit both. `runshim lock --remove` undoes this. If init still adds upstream's own hash on some machine, lock that first:\n\n    %s",
			lockfile.Name, r.Version, locate.JoinPlatforms(r.platforms), install.PinName, shellescape.QuoteCommand(command)))
	}
	report.warnings = append(report.warnings, gitIgnoreWarnings(repo, []string{install.PinPath(repo)})...)
	if r.otherBuild {
		report.warnings = append(report.warnings, fmt.Sprintf("this runshim is not the one in release %s, so its `runshim install` will add one more hash. Use the release's own.", r.Version))
	}
}
