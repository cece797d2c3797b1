// Package check says whether plans in a root module go through runshim.
package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/roots"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
	"runshim/shim"
)

const strictFlag = "strict"

// Command returns `runshim check`.
func Command() *cobra.Command {
	var asJSON, strict bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether plans here go through runshim",
		Long: `Exit 0 if every pinned google and google-beta provider goes through runshim,
the lists are valid, and the runshim block or the guard, if there is one, would
stop a run without runshim. Say how, with which upstream and which lists.
Otherwise exit 1 and say why not. Nothing is changed.

Run it with --strict in CI. It then also fails on every warning, on Cloud Run
resources that have neither the block nor the guard, and on a release of runshim
other than the locked one.`,
		Example: `  terraform init && runshim install && runshim check
  runshim -chdir=envs/prod check
  runshim check --recursive --strict --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcomes, err := job.Run(cmd, job.Shared(func(ctx context.Context, dir string) (report, error) { return check(ctx, dir, strict) }))
			return job.PrintOutcomesOrJSON(cmd, asJSON, outcomes, err, newCheckJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, also on failure")
	cmd.Flags().BoolVar(&strict, strictFlag, false, "also fail on a warning, and on Cloud Run resources that nothing protects")
	return job.Recursive(cmd)
}

func check(ctx context.Context, dir string, strict bool) (report, error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return report{}, err
	}
	if err := repo.RequirePins(); err != nil {
		return report{}, err
	}
	var found report
	survey := guard.Take(repo)
	err = errors.Join(found.addRoutes(repo), found.addGuard(ctx, repo, survey), found.addSettings(ctx, repo, survey))
	if strict {
		err = errors.Join(err, found.strictFaults(survey))
	}
	return found, err
}

func (r *report) addRoutes(repo locate.Repository) error {
	config, err := tfcli.LoadConfig(tfcli.Choose(repo))
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var faults []error
	var programs []string
	for _, pin := range repo.Pins {
		route, err := routeOf(pin, config)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s does not go through runshim: %w", pin, err))
			continue
		}
		r.upstreams, programs = append(r.upstreams, route.Upstream), append(programs, route.Runshim)
		r.Providers = append(r.Providers, routedProvider{
			Address: pin.Address.String(), Version: pin.Version, Route: route.How,
			Runshim: repo.Short(route.Runshim), ThisBuild: install.SameContent(route.Runshim, self),
			Upstream: repo.Short(route.Upstream),
		})
	}
	r.Warnings = append(r.Warnings, inspect.ReleaseWarnings(repo, programs)...)
	if mayRunRemotely(repo) {
		r.Warnings = append(r.Warnings, "this backend can run plans on another machine. runshim takes part only if the workspace's execution mode is local.")
	}
	return errors.Join(faults...)
}

// addGuard counts a runshim block as a guard.
func (r *report) addGuard(ctx context.Context, repo locate.Repository, survey guard.Survey) error {
	if !survey.HasGuard() {
		return nil
	}
	files := survey.Files()
	guarded, err := survey.Check()
	if len(files) > 0 {
		if off := survey.CheckArguments(guard.PinnedArguments(ctx, repo)); off != nil {
			guarded, err = nil, errors.Join(err, off)
		}
	}
	r.Guard = &guardReport{Complete: err == nil && len(survey.Unprotected()) == 0, Configurations: guarded}
	for _, block := range survey.Blocks() {
		if !isDownloaded(repo, block.File.Path) && !slices.Contains(files, block.File.Path) {
			files = append(files, block.File.Path)
		}
	}
	r.Warnings = append(r.Warnings, inspect.GitIgnoreWarnings(repo, files)...)
	return err
}

// addSettings comes last: it needs the guard and the upstreams.
func (r *report) addSettings(ctx context.Context, repo locate.Repository, survey guard.Survey) error {
	lists, loaded, err := inspect.Lists(repo, survey)
	if err != nil {
		return err
	}
	r.Lists, r.settingsRead = lists, true
	for _, path := range loaded.Files {
		r.SettingsFiles = append(r.SettingsFiles, repo.Relative(path))
	}
	r.Disabled, r.allDisabled = loaded.Disabled, loaded.AllDisabled()
	r.TrustedImages = loaded.TrustedImages
	if r.allDisabled {
		r.Warnings = append(r.Warnings, "every rule is disabled, so plans are as with upstream alone and no ignore list is honoured.")
	}
	if r.Guard != nil {
		loaded, err = loaded.UnderGuard()
	}
	r.Warnings = append(r.Warnings, inspect.ProtectionWarnings(survey, lists)...)
	r.Warnings = append(r.Warnings, loaded.Warnings...)
	r.Warnings = append(r.Warnings, inspect.ChildModuleWarnings(repo, survey, loaded)...)
	r.Warnings = append(r.Warnings, inspect.GitIgnoreWarnings(repo, loaded.Files)...)
	// With a pin that has no route, check has failed already, and that pin may have a path.
	if err == nil && len(r.upstreams) == len(repo.Pins) {
		return shim.ValidateSettings(ctx, loaded, r.upstreams...)
	}
	return err
}

// strictFaults returns what only --strict fails on.
func (r *report) strictFaults(survey guard.Survey) error {
	var faults []error
	if r.Guard == nil { // or else addGuard has reported the survey's error, and a warning names each configuration
		if err := survey.Err(); err != nil {
			faults = append(faults, fmt.Errorf("cannot tell whether the Cloud Run resources are protected: %w", err))
		}
		for _, c := range survey.Unprotected() {
			faults = append(faults, errors.New(inspect.Unprotected(survey, c)))
		}
	}
	if len(r.Warnings) > 0 {
		faults = append(faults, errors.New("--strict allows no warning: remove the cause of each"))
	}
	return errors.Join(faults...)
}

// isDownloaded reports whether init has fetched the file, whose path has no links.
func isDownloaded(repo locate.Repository, path string) bool {
	dataDir, err := tfconfig.RealPath(repo.DataDir)
	return err == nil && roots.IsBelow(path, dataDir)
}
