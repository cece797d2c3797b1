package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/locate"
	"runshim/internal/release"
)

// buildFlags are the options by which lock and vendor choose builds of runshim.
type buildFlags struct {
	cmd        *cobra.Command
	releaseDir string
	platforms  platformList
	remove     bool
}

func addBuildFlags(cmd *cobra.Command, defaultPlatforms string) *buildFlags {
	f := &buildFlags{cmd: cmd}
	cmd.Flags().StringVar(&f.releaseDir, "release", "", "take builds from the release's archives and "+release.SumsName+" in `DIR` (default: where this program is)")
	cmd.Flags().Var(&f.platforms, "platform", "`OS_ARCH`, such as linux_amd64; repeat it or use commas for several (default: "+defaultPlatforms+")")
	cmd.Flags().BoolVar(&f.remove, "remove", false, "undo this command")
	cmd.Args = cobra.MatchAll(cmd.Args, func(*cobra.Command, []string) error {
		if f.remove && len(f.platforms) > 0 {
			return fmt.Errorf("--remove undoes `runshim %s` for every platform: leave out --platform", cmd.Name())
		}
		return nil
	})
	_ = cmd.MarkFlagDirname("release")
	return f
}

func (f *buildFlags) release() (release.Release, error) {
	if f.releaseDir != "" {
		return release.Open(fromWorkDir(f.cmd, f.releaseDir))
	}
	self, err := os.Executable()
	if err != nil {
		return release.Release{}, err
	}
	return release.Open(filepath.Dir(self))
}

// A platformList is the value of --platform.
type platformList []locate.Platform

func (l *platformList) String() string { return locate.JoinPlatforms(*l) }
func (l *platformList) Type() string   { return "platforms" }

func (l *platformList) Set(value string) error {
	for name := range strings.SplitSeq(value, ",") {
		platform := locate.Platform(strings.TrimSpace(name))
		if !platform.Valid() {
			return fmt.Errorf("write OS_ARCH, such as %s", locate.ThisPlatform)
		}
		if !slices.Contains(*l, platform) {
			*l = append(*l, platform)
		}
	}
	return nil
}

// program returns the runshim for a platform: the running one if that fits, unless the user names a release.
func (f *buildFlags) program(platform locate.Platform) ([]byte, error) {
	if platform == locate.ThisPlatform && f.releaseDir == "" {
		return ownProgram()
	}
	release, err := f.release()
	if err != nil {
		return nil, err
	}
	return release.Program(platform)
}

func ownProgram() ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.ReadFile(self)
}
