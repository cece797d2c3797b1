package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
)

func mirrorCommand() *cobra.Command {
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
		RunE: func(cmd *cobra.Command, args []string) error {
			repo, err := locate.Open(".")
			if err != nil {
				return err
			}
			guide, err := newSwitchGuide(repo, args)
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			for _, pin := range repo.Pins {
				pkg, outcome, err := install.Mirror{Dir: guide.dir, Force: force}.Publish(pin, self)
				if err != nil {
					return err
				}
				cmd.Printf("%s %s: %s\n  %s\n", pkg.Provider.MirrorAddress(), pin.Version, outcome, pkg.Dir)
				guide.add(pin, outcome)
			}
			cmd.Print(guide)
			return warnOfChildModules(cmd, repo)
		},
	}
	cmd.Flags().BoolVar(&force, "force", false, "replace another build that the mirror holds under the same version")
	return cmd
}

func newSwitchGuide(repo locate.Repository, args []string) (switchGuide, error) {
	if err := repo.RequirePins(); err != nil {
		return switchGuide{}, err
	}
	flavor := tfcli.Pick(repo.Pins)
	config, err := tfcli.LoadConfig(flavor)
	if err != nil {
		return switchGuide{}, err
	}
	dir, err := flavor.PluginDir()
	implied := []string{dir, filepath.Join(repo.Dir, "terraform.d", "plugins")}
	if len(args) > 0 {
		dir, err = filepath.Abs(args[0])
	}
	return switchGuide{flavor: flavor, dir: dir, configFile: config.InstallationFile, implied: slices.Contains(implied, dir)}, err
}

func warnOfChildModules(cmd *cobra.Command, repo locate.Repository) error {
	modules, err := inspect.ChildModules(repo)
	var lines []string
	for _, module := range modules {
		for _, provider := range module.Upstreams() {
			lines = append(lines, module.Address()+" ("+module.Source+"): hashicorp/"+string(provider))
		}
	}
	if len(lines) > 0 {
		cmd.PrintErrf("\nWarning: these child modules name upstream, or no source at all:\n  %s\n"+
			"Unless their source is changed too, they stay on upstream and lose the root module's provider\n"+
			"settings. `runshim install` covers child modules with no edit.\n", strings.Join(lines, "\n  "))
	}
	return err
}
