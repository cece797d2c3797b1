// Package builds has the options by which lock and vendor choose builds of runshim.
package builds

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/locate"
	"runshim/internal/release"
)

// Flags are the options by which lock and vendor choose builds of runshim.
type Flags struct {
	cmd        *cobra.Command
	releaseDir string
	Platforms  []locate.Platform
	Remove     bool
}

// AddFlags gives a command the options.
func AddFlags(cmd *cobra.Command, defaultPlatforms string) *Flags {
	f := &Flags{cmd: cmd}
	cmd.Flags().StringVar(&f.releaseDir, "release", "", "take builds from the release's archives and "+release.SumsName+" in `DIR` (default: where this program is)")
	cmd.Flags().Func("platform", "`OS_ARCH`, such as linux_amd64; repeat it or use commas for several (default: "+defaultPlatforms+")", f.addPlatforms)
	cmd.Flags().BoolVar(&f.Remove, "remove", false, "undo this command")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if f.Remove && len(f.Platforms) > 0 {
			return fmt.Errorf("--remove undoes `runshim %s` for every platform: leave out --platform", cmd.Name())
		}
		return nil
	})
	_ = cmd.MarkFlagDirname("release")
	return f
}

// Release opens the release that the options name.
func (f *Flags) Release() (release.Release, error) {
	if f.releaseDir != "" {
		return release.Open(job.FromWorkDir(f.cmd, f.releaseDir))
	}
	self, err := os.Executable()
	if err != nil {
		return release.Release{}, err
	}
	return release.Open(filepath.Dir(self))
}

func (f *Flags) addPlatforms(value string) error {
	for name := range strings.SplitSeq(value, ",") {
		platform := locate.Platform(strings.TrimSpace(name))
		if !platform.Valid() {
			return fmt.Errorf("write OS_ARCH, such as %s", locate.ThisPlatform)
		}
		if !slices.Contains(f.Platforms, platform) {
			f.Platforms = append(f.Platforms, platform)
		}
	}
	return nil
}

// Program returns the runshim for a platform: the running one if that fits, unless the user names a release.
func (f *Flags) Program(platform locate.Platform) ([]byte, error) {
	if platform == locate.ThisPlatform && f.releaseDir == "" {
		return OwnProgram()
	}
	release, err := f.Release()
	if err != nil {
		return nil, err
	}
	return release.Program(platform)
}

// OwnProgram returns the running program.
func OwnProgram() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(self)
}
