package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/install"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
	"runshim/shim"
)

func (o options) check(ctx context.Context, repo locate.Repository) (report, error) {
	survey, err := job.SurveyForGoogle(ctx, repo)
	if err != nil {
		return report{}, err
	}
	upgradeFaults := inspect.UpgradeFaults(survey)
	switch {
	case survey.LacksGoogle():
		return report{needless: "It uses neither google nor google-beta"}, nil
	case o.recursive && len(upgradeFaults) == 0 && hasNoUseForRunshim(ctx, survey):
		return report{needless: "It has no Cloud Run resource and no runshim block"}, nil
	case len(repo.Pins) == 0:
		return report{}, errors.Join(survey.Root.Faults(),
			fmt.Errorf("no lock file in %s pins google or google-beta: run `runshim install` in a root module that uses one", repo.Dir))
	}
	var found report
	faults := []error{found.addRoutes(repo), found.addGuard(survey), found.addSettings(ctx, survey)}
	for _, fault := range upgradeFaults {
		faults = append(faults, errors.New(fault))
	}
	if !o.localPlans && mayRunRemotely(survey) {
		found.Warnings = append(found.Warnings, "this backend can run plans on another machine, which has runshim only after `runshim vendor`. "+
			"If the workspace's execution mode is local, say so with --local-plans.")
	}
	if o.strict {
		faults = append(faults, found.strictFaults(survey))
	}
	return found, errors.Join(faults...)
}

// hasNoUseForRunshim reports whether the root module is one that adopt leaves alone,
// and nobody has installed runshim there.
func hasNoUseForRunshim(ctx context.Context, survey tfconfig.Survey) bool {
	isUnused := func() bool {
		return len(survey.Root.Files) > 0 && !survey.Root.UsesCloudRun() && len(survey.WithBlocks()) == 0
	}
	if survey.Repo.HasRunshim() || !isUnused() {
		return false
	}
	var err error
	if len(survey.Root.MissingModules()) > 0 {
		survey, err = job.FetchingSurvey(ctx, survey.Repo)
	}
	return err == nil && survey.Err() == nil && isUnused()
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
	return errors.Join(faults...)
}

// addGuard reports on the runshim blocks, each of which should stop a run without runshim.
func (r *report) addGuard(survey tfconfig.Survey) error {
	if len(survey.WithBlocks()) == 0 {
		return nil
	}
	r.Guard = &guardReport{}
	if err := survey.Err(); err != nil {
		return fmt.Errorf("cannot check the runshim blocks: %w", err)
	}
	var faults []error
	var files []string
	for _, c := range survey.WithBlocks() {
		for _, file := range c.Overrides() {
			faults = append(faults, fmt.Errorf("%s overrides provider %s, which disarms its runshim block, so a run without runshim may not stop: "+
				"move what it sets into the provider block, and delete its own provider block",
				survey.Repo.Relative(filepath.Join(c.Module.Dir, file.Name)), c))
		}
		if c.Module == survey.Root && len(c.Overrides()) == 0 {
			r.Guard.Configurations = append(r.Guard.Configurations, c.String())
		}
		if block, _ := c.Runshim(); !c.Module.Downloaded {
			files = append(files, block.File.Path)
		}
	}
	r.Guard.Complete = len(faults) == 0 && len(survey.Unprotected()) == 0 && len(survey.OldGuardFiles) == 0
	r.Warnings = append(r.Warnings, inspect.GitIgnoreWarnings(survey.Repo, files)...)
	return errors.Join(faults...)
}

// addSettings comes after addRoutes, since it needs the upstreams.
func (r *report) addSettings(ctx context.Context, survey tfconfig.Survey) error {
	lists, loaded, err := inspect.Lists(survey)
	if err != nil {
		return err
	}
	r.Lists, r.settingsRead, r.SettingsFiles = lists, true, loaded.Files
	r.Disabled, r.allDisabled = loaded.Disabled, loaded.AllDisabled()
	r.TrustedImages, r.trustedExpressions = loaded.TrustedImages, trustedExpressions(survey)
	if r.allDisabled {
		r.Warnings = append(r.Warnings, "every rule is disabled, so plans are as with upstream alone and no list is honoured.")
	}
	var paths []string
	for _, name := range loaded.Files {
		paths = append(paths, loaded.Path(name))
	}
	r.Warnings = slices.Concat(r.Warnings, inspect.ProtectionWarnings(survey, lists), slices.Compact(loaded.Warnings),
		inspect.GitIgnoreWarnings(survey.Repo, paths))
	// With a pin that has no route, check has failed already, and that pin may have a path.
	if len(r.upstreams) < len(survey.Repo.Pins) {
		return nil
	}
	return shim.ValidateSettings(ctx, loaded, r.upstreams...)
}

// trustedExpressions returns the source of each trusted_images that is no constant.
func trustedExpressions(survey tfconfig.Survey) []string {
	var sources []string
	for _, c := range survey.WithBlocks() {
		block, _ := c.ReadBlock()
		if trusted, set := block.Options[settings.TrustedArgument]; set && !trusted.Value.IsWhollyKnown() {
			sources = append(sources, strings.Join(strings.Fields(trusted.Source), " "))
		}
	}
	return sources
}

// strictFaults returns what only --strict fails on.
func (r *report) strictFaults(survey tfconfig.Survey) error {
	var faults []error
	if r.Guard == nil { // or else addGuard has reported the survey's error, and a warning names each configuration
		if err := survey.Err(); err != nil {
			faults = append(faults, fmt.Errorf("cannot tell whether the Cloud Run resources are protected: %w", err))
		}
		for _, c := range survey.Unprotected() {
			faults = append(faults, errors.New(inspect.Unprotected(c)))
		}
	}
	if len(r.Warnings) > 0 {
		faults = append(faults, errors.New("--strict allows no warning: remove the cause of each"))
	}
	return errors.Join(faults...)
}
