package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// installCommands put runshim where Terraform finds it, or take it away.
func installCommands() []*cobra.Command {
	return []*cobra.Command{installCommand(), uninstallCommand(), lockCommand(), vendorCommand(), mirrorCommand()}
}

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
	}, installJob)
}

func uninstallCommand() *cobra.Command {
	return perRootModule(&cobra.Command{
		Use:   "uninstall",
		Short: "Take runshim out of this repository again",
		Long: `Give the pinned providers back to upstream and remove runshim's hash from the
lock file. No init is needed afterwards, and state is not touched. Hashes that
runshim lock has added stay, until runshim lock --remove.

Upstream alone does not honour ignore lists: read the next plan with care.`,
		Example: `  runshim uninstall
  runshim -chdir=envs/prod uninstall`,
		Args: cobra.NoArgs,
	}, uninstallJob)
}

// A changeReport says what a command did to each pinned provider.
type changeReport struct {
	results  []install.Result
	notes    []string // paragraphs for standard output
	warnings []string // paragraphs for standard error
}

func (r changeReport) Print(stdout, stderr io.Writer) {
	var lines strings.Builder
	for _, result := range r.results {
		fmt.Fprintf(&lines, "%s: %s\n", result.Pin, result.Outcome)
	}
	for _, note := range r.notes {
		if lines.Len() > 0 {
			lines.WriteString("\n")
		}
		lines.WriteString(note + "\n")
	}
	_, _ = io.WriteString(stdout, lines.String())
	for _, warning := range r.warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s\n", warning)
	}
}

func (r changeReport) has(outcomes ...install.Outcome) bool {
	return slices.ContainsFunc(r.results, func(result install.Result) bool { return slices.Contains(outcomes, result.Outcome) })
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
	report.warnOfOverrides(repo)
	report.adviseGuard(repo)
	return report, nil
}

func uninstallJob(_ context.Context, dir string) (report changeReport, err error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return report, err
	}
	report.results, err = install.Installer{Repo: repo}.Uninstall()
	if len(report.results) == 0 && err == nil {
		report.notes = append(report.notes, fmt.Sprintf("%s in %s", install.NotInstalled, repo.DataDir))
	}
	if report.has(install.Removed, install.NeedsInit) {
		report.warnOfUpstreamAlone(repo)
	}
	report.warnOfOverrides(repo)
	return report, err
}

func (r *changeReport) adviseGuard(repo locate.Repository) {
	if advice := guardAdvice(repo); advice != "" {
		r.warnings = append(r.warnings, advice)
	}
}

// warnOfUpstreamAlone says what follows from taking runshim away.
func (r *changeReport) warnOfUpstreamAlone(repo locate.Repository) {
	if files := guard.Files(repo); len(files) > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("the guard in %s now stops every plan here. To plan with upstream alone, run `runshim require --remove`.",
			inspect.Short(repo, files[0])))
	}
	lists, _, err := ignoreLists(repo)
	if err != nil {
		lists = append(lists, "not all could be read: "+err.Error())
	}
	if len(lists) == 0 {
		r.notes = append(r.notes, "Found no ignore lists, so none has to move back to ignore_changes.")
		return
	}
	r.warnings = append(r.warnings, "upstream alone does not honour ignore lists, so the next apply may undo a deploy.\n"+
		"Move these to ignore_changes, or read the plan with care:\n  "+strings.Join(lists, "\n  "))
}

// warnOfOverrides tells of dev_overrides, which outrank whatever is installed.
func (r *changeReport) warnOfOverrides(repo locate.Repository) {
	config, err := tfcli.LoadConfig(tfcli.Pick(repo.Pins))
	if err != nil {
		return // the CLI reports its own configuration's faults
	}
	for _, pin := range repo.Pins {
		if dir, ok := config.Override(pin.Address); ok {
			r.warnings = append(r.warnings, fmt.Sprintf("dev_overrides in %s sends %s to %s, whatever is installed here.", config.InstallationFile, pin.Address, dir))
		}
	}
}
