package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// installCommands put runshim where Terraform finds it, or take it away.
func installCommands() []*cobra.Command {
	return []*cobra.Command{installCommand(), uninstallCommand(), mirrorCommand()}
}

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install",
		Short: "Put runshim in front of this repository's pinned providers",
		Long: `Put runshim in front of the google and google-beta providers that init has
installed, and add its hash to the lock file. No .tf file, CLI configuration,
plugin cache or mirror is changed.

Run it after init in a fresh clone, and after upgrading upstream or runshim.
It is safe to repeat.`,
		Example: `  terraform init && runshim install
  runshim -chdir=envs/prod install`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := locate.Open(".")
			if err != nil {
				return err
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			results, err := install.Installer{Repo: repo}.Install(self)
			printResults(cmd, results)
			if err != nil {
				return err
			}
			if hasOutcome(results, install.Installed, install.Replaced) {
				cmd.Printf("\n%s now permits this build of runshim. Committing that is optional.\n`runshim uninstall` undoes it all.\n", lockfile.Name)
			}
			warnOfOverrides(cmd, repo)
			return nil
		},
	}
}

func uninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall",
		Short: "Take runshim out of this repository again",
		Long: `Give the pinned providers back to upstream and remove runshim's hash from the
lock file. No init is needed afterwards, and state is not touched.

Upstream alone does not honour ignore lists: read the next plan with care.`,
		Example: `  runshim uninstall
  runshim -chdir=envs/prod uninstall`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := locate.Open(".")
			if err != nil {
				return err
			}
			results, err := install.Installer{Repo: repo}.Uninstall()
			printResults(cmd, results)
			if len(results) == 0 && err == nil {
				cmd.Printf("%s in %s\n", install.NotInstalled, repo.DataDir)
			}
			if hasOutcome(results, install.Removed) {
				warnOfIgnoreLists(cmd, repo)
			}
			warnOfOverrides(cmd, repo)
			return err
		},
	}
}

func printResults(cmd *cobra.Command, results []install.Result) {
	for _, result := range results {
		cmd.Printf("%s: %s\n", result.Pin, result.Outcome)
	}
}

func hasOutcome(results []install.Result, outcomes ...install.Outcome) bool {
	return slices.ContainsFunc(results, func(r install.Result) bool { return slices.Contains(outcomes, r.Outcome) })
}

func warnOfIgnoreLists(cmd *cobra.Command, repo locate.Repository) {
	lists, _, err := ignoreLists(repo)
	if err != nil {
		lists = append(lists, "not all could be read: "+err.Error())
	}
	if len(lists) == 0 {
		cmd.Println("\nFound no ignore lists, which upstream alone would not honour.")
		return
	}
	cmd.PrintErrf("\nWarning: upstream alone does not honour ignore lists, so the next apply may undo a deploy.\n"+
		"Move these to ignore_changes, or read the plan with care:\n  %s\n", strings.Join(lists, "\n  "))
}

// warnOfOverrides tells of dev_overrides, which outrank whatever is installed.
func warnOfOverrides(cmd *cobra.Command, repo locate.Repository) {
	config, err := tfcli.LoadConfig(tfcli.Pick(repo.Pins))
	if err != nil {
		return // the CLI reports its own configuration's faults
	}
	for _, pin := range repo.Pins {
		if dir, ok := config.Override(pin.Address); ok {
			cmd.PrintErrf("\nWarning: dev_overrides in %s sends %s to %s, whatever is installed here.\n", config.InstallationFile, pin.Address, dir)
		}
	}
}
