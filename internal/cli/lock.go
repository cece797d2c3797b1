package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"sync"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"runshim/internal/cli/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

func lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Add this release's hashes for every platform to the lock file",
		Long: `Add to the lock file the hash of runshim for every platform, in place of those
of a release that was locked before. Commit the file once: runshim install then
leaves it alone on every machine that has the same release.

The hashes come from the release's archives, which are checked against its
SHA256SUMS. Nothing is downloaded or installed, and no init is needed.`,
		Example: `  runshim lock --release ~/Downloads/runshim-1.2.0
  runshim lock --release dist --platform linux_amd64,darwin_arm64 --recursive
  runshim lock --remove`,
		Args: cobra.NoArgs,
	}
	flags := addBuildFlags(cmd, "all of the release's")
	locked := sync.OnceValues(flags.hashRelease)
	return perRootModule(cmd, func(_ context.Context, dir string) (report changeReport, err error) {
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
		if report.results, err = (install.Installer{Repo: repo}).Lock(release.hashes); err == nil {
			release.explain(&report, repo)
		}
		return report, err
	})
}

// A hashedRelease is what lock needs of a release, for any number of root modules.
type hashedRelease struct {
	version   string
	platforms []locate.Platform
	hashes    install.ReleaseHashes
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
	r := hashedRelease{version: release.Version, platforms: f.platforms, hashes: install.ReleaseHashes{}}
	if len(r.platforms) == 0 {
		r.platforms = release.Platforms()
	}
	for _, platform := range r.platforms {
		program, err := release.Program(platform)
		if err != nil {
			return r, err
		}
		r.otherBuild = r.otherBuild || platform == locate.ThisPlatform && !bytes.Equal(program, self)
		if err := r.hashes.Add(r.version, platform, program); err != nil {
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
		report.notes = append(report.notes, fmt.Sprintf("%s permits runshim %s on %s.\n"+
			"Commit it. `runshim lock --remove` undoes this. If init still adds upstream's own hash on some machine, lock that first:\n\n    %s",
			lockfile.Name, r.version, locate.JoinPlatforms(r.platforms), shellescape.QuoteCommand(command)))
	}
	if r.otherBuild {
		report.warnings = append(report.warnings, fmt.Sprintf("this runshim is not the one in release %s, so its `runshim install` will add one more hash. Use the release's own.", r.version))
	}
}

func ownProgram() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(self)
}
