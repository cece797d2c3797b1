// Package install puts runshim in front of a root module's providers.
package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"runshim/internal/cli/change"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// Command returns `runshim install`.
func Command() *cobra.Command {
	return job.PerRootModule(job.Recursive(&cobra.Command{
		Use:   "install",
		Short: "Put runshim in front of this repository's pinned providers",
		Long: `Put runshim in front of the pinned google and google-beta providers, and add its
hash to the lock file. If they are not downloaded yet, run init -backend=false
first. No .tf file, CLI configuration or mirror is changed. In a root module that
uses neither provider, do nothing.

Run it in a fresh clone, and after upgrading upstream or runshim. It is safe to
repeat.`,
		Example: `  runshim install
  runshim -chdir=envs/prod install
  runshim install --recursive`,
		Args: cobra.NoArgs,
	}), job.Exclusively(locate.OpenBeforeInit, installJob))
}

func installJob(ctx context.Context, repo locate.Repository) (change.Report, error) {
	survey, err := job.SurveyForGoogle(ctx, repo)
	if err != nil {
		return change.Report{}, err
	}
	if survey.LacksGoogle() {
		return change.Report{Notes: []string{"This root module uses neither google nor google-beta, so there is nothing to install."}}, nil
	}
	report, err := Into(ctx, survey)
	if err != nil {
		return report, err
	}
	if len(survey.Root.MissingModules()) > 0 {
		survey = job.Survey(ctx, repo) // init may have fetched them
	}
	report.Warnings = append(report.Warnings, inspect.Advice(survey)...)
	return report, nil
}

// Into installs runshim in a root module, after init if that is needed.
func Into(ctx context.Context, survey tfconfig.Survey) (report change.Report, err error) {
	repo := survey.Repo
	if needsInit(survey) {
		if err := tfcli.Init(ctx, repo); err != nil {
			return report, err
		}
		report.Notes = append(report.Notes, fmt.Sprintf("Ran `%s init -backend=false` first. A root module with a backend still needs its own init.", tfcli.Choose(repo)))
	}
	if repo, err = locate.Open(repo.Dir); err != nil {
		return report, err
	}
	self, err := os.Executable()
	if err != nil {
		return report, err
	}
	before, _ := os.ReadFile(repo.LockPath())
	if report.Results, err = (install.Installer{Repo: repo}).Install(self); err != nil {
		return report, err
	}
	if after, _ := os.ReadFile(repo.LockPath()); !bytes.Equal(before, after) {
		report.Notes = append(report.Notes, lockfile.Name+" now permits this build of runshim. Committing that is optional.\n`runshim uninstall` undoes it all.")
	}
	var programs []string
	for _, pin := range repo.Pins {
		if program, ok := pin.Package.Executable(); ok {
			programs = append(programs, program)
		}
	}
	report.Warnings = append(report.Warnings, inspect.ReleaseWarnings(repo, programs)...)
	report.WarnOfOverrides(repo)
	return report, nil
}

// needsInit reports whether a provider that runshim stands in front of is not pinned or
// not downloaded yet. A package that has only been moved aside is for the installer to put back.
func needsInit(survey tfconfig.Survey) bool {
	var present []locate.Provider
	for _, pin := range survey.Repo.Pins {
		if _, ok := pin.Package.Executable(); !ok && !pin.Package.Beside().IsUpstream() {
			return len(survey.Root.Files) > 0
		}
		present = append(present, pin.Package.Provider)
	}
	return slices.ContainsFunc(survey.Configurations, func(c tfconfig.Configuration) bool {
		return !slices.Contains(present, tfconfig.Upstream(c.Source))
	})
}

// IsDone reports whether runshim stands in front of each provider that the root module uses.
func IsDone(survey tfconfig.Survey) bool {
	return !needsInit(survey) && !slices.ContainsFunc(survey.Repo.Pins, func(pin locate.Pin) bool { return !pin.Package.IsRunshim() })
}
