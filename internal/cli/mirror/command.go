// Package mirror publishes runshim in a filesystem mirror.
package mirror

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/change"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// Command returns `runshim mirror`.
func Command() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:   "mirror [DIR]",
		Short: "Publish runshim in a filesystem mirror, to be chosen by source",
		Long: `Package runshim with this repository's upstream as runshim.local/runshim/google
(and google-beta), under upstream's version, in the filesystem mirror DIR, and
print the steps to switch to it and back. DIR defaults to your plugin directory.

A child module that says hashicorp/google stays on upstream. With such modules,
use runshim install instead.`,
		Example: `  runshim mirror
  runshim mirror /opt/terraform/providers`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace another build that the mirror holds under the same version")
	return job.PerRootModule(cmd, job.Shared(locate.Open, func(ctx context.Context, repo locate.Repository) (change.Report, error) {
		return publish(ctx, repo, install.Mirror{Dir: job.FromWorkDir(cmd, cmd.Flags().Arg(0)), Force: force})
	}))
}

// publish puts a root module's providers into a mirror: the user's plugin
// directory, if the mirror names none.
func publish(ctx context.Context, repo locate.Repository, mirror install.Mirror) (report change.Report, err error) {
	guide, err := newSwitchGuide(repo, mirror.Dir)
	if err != nil {
		return report, err
	}
	self, err := os.Executable()
	if err != nil {
		return report, err
	}
	mirror.Dir = guide.dir
	for _, pin := range repo.Pins {
		pkg, outcome, err := mirror.Publish(pin, self)
		if err != nil {
			return report, err
		}
		report.Notes = append(report.Notes, fmt.Sprintf("%s %s: %s\n  %s", pkg.Provider.MirrorAddress(), pin.Version, outcome, pkg.Dir))
		guide.add(pin, outcome)
	}
	report.Notes = append(report.Notes, guide.paragraphs()...)
	if modules := modulesOnUpstream(job.Survey(ctx, repo)); len(modules) > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("these child modules name upstream, or no source at all:\n  %s\n"+
			"Unless their source is changed too, they stay on upstream and lose the root module's provider\n"+
			"settings. `runshim install` covers child modules with no edit.", strings.Join(modules, "\n  ")))
	}
	return report, nil
}

func newSwitchGuide(repo locate.Repository, named string) (switchGuide, error) {
	if err := repo.RequirePins(); err != nil {
		return switchGuide{}, err
	}
	flavor := tfcli.Choose(repo)
	config, err := tfcli.LoadConfig(flavor)
	if err != nil {
		return switchGuide{}, err
	}
	dir, err := flavor.PluginDir()
	implied := []string{dir, locate.VendorDir(repo.Dir)}
	if named != "" {
		dir, err = filepath.Abs(named)
	}
	return switchGuide{flavor: flavor, dir: dir, configFile: config.InstallationFile, implied: slices.Contains(implied, dir)}, err
}

func modulesOnUpstream(survey tfconfig.Survey) []string {
	var lines []string
	for _, module := range survey.Root.All()[1:] {
		for _, source := range module.Sources {
			if provider := tfconfig.Upstream(source); source != provider.MirrorAddress().String() {
				lines = append(lines, module.Address+" ("+module.Call.Source+"): hashicorp/"+string(provider))
			}
		}
	}
	return lines
}
