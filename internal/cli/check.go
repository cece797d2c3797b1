package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/inspect"
	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/shim"
)

// checkCommands make sure that plans go through runshim.
func checkCommands() []*cobra.Command {
	return []*cobra.Command{checkCommand(), requireCommand()}
}

func checkCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether plans here go through runshim",
		Long: `Exit 0 if every pinned google and google-beta provider goes through runshim,
the settings are valid, and the guard, if there is one, covers every provider
configuration. Say how, with which upstream and which lists. Otherwise exit 1
and say why not. Nothing is changed.

Run it in CI: after a fresh clone or an upgrade, Terraform falls back to
upstream, and without the guard it does so without a word.`,
		Example: `  terraform init && runshim install && runshim check
  runshim -chdir=envs/prod check
  runshim check --recursive --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcomes, err := runJob(cmd, check)
			switch {
			case asJSON:
				return printCheckJSON(cmd, outcomes, err)
			case err != nil:
				return err
			}
			return printOutcomes(cmd, outcomes)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON, also on failure")
	return cmd
}

// check is the job of `runshim check`.
func check(ctx context.Context, dir string) (checkReport, error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return checkReport{}, err
	}
	if err := repo.RequirePins(); err != nil {
		return checkReport{}, err
	}
	var found checkReport
	err = errors.Join(found.addRoutes(repo), found.addGuard(repo), found.addSettings(ctx, repo))
	return found, err
}

func (r *checkReport) addRoutes(repo locate.Repository) error {
	config, err := tfcli.LoadConfig(tfcli.Pick(repo.Pins))
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var faults []error
	for _, pin := range repo.Pins {
		route, err := inspect.RouteOf(pin, config)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s does not go through runshim: %w", pin, err))
			continue
		}
		r.upstreams = append(r.upstreams, route.Upstream)
		r.Providers = append(r.Providers, routedProvider{
			Address: pin.Address.String(), Version: pin.Version, Route: route.How,
			Runshim: inspect.Short(repo, route.Runshim), ThisBuild: install.SameContent(route.Runshim, self),
			Upstream: inspect.Short(repo, route.Upstream),
		})
	}
	if inspect.MayRunRemotely(repo) {
		r.Warnings = append(r.Warnings, "this backend can run plans on another machine. runshim takes part only if the workspace's execution mode is local.")
	}
	return errors.Join(faults...)
}

func (r *checkReport) addGuard(repo locate.Repository) error {
	files := guard.Files(repo)
	if len(files) == 0 {
		return nil
	}
	guarded, err := guard.Check(repo)
	r.Guard = &guardReport{Complete: err == nil, Configurations: guarded}
	r.Warnings = append(r.Warnings, gitIgnoreWarnings(repo, files)...)
	return err
}

// addSettings comes last: it needs the guard and the upstreams.
func (r *checkReport) addSettings(ctx context.Context, repo locate.Repository) error {
	lists, loaded, err := findLists(repo)
	if err != nil {
		return err
	}
	r.Lists, r.settingsRead = lists, true
	for _, path := range loaded.Files {
		r.SettingsFiles = append(r.SettingsFiles, relativePath(repo, path))
	}
	r.Disabled, r.allDisabled = loaded.Disabled, loaded.AllDisabled()
	if r.allDisabled {
		r.Warnings = append(r.Warnings, "every rule is disabled, so plans are as with upstream alone and no ignore list is honoured.")
	}
	if r.Guard != nil {
		loaded, err = loaded.UnderGuard()
	} else if len(lists) > 0 {
		r.Warnings = append(r.Warnings, runRequire)
	}
	r.Warnings = append(r.Warnings, loaded.Warnings...)
	r.Warnings = append(r.Warnings, childModuleWarnings(repo, loaded)...)
	r.Warnings = append(r.Warnings, gitIgnoreWarnings(repo, loaded.Files)...)
	// With a pin that has no route, check has failed already, and that pin may have a path.
	if err == nil && loaded.HasPaths() && len(r.upstreams) == len(repo.Pins) {
		return validatePaths(ctx, loaded, r.upstreams)
	}
	return err
}

func validatePaths(ctx context.Context, loaded settings.Settings, upstreams []string) error {
	schemas := make([]map[string]cty.Type, len(upstreams))
	for i, binary := range upstreams {
		var err error
		if schemas[i], err = shim.CloudRunTypes(ctx, binary); err != nil {
			return fmt.Errorf("cannot check the attribute paths in %s: %w", settings.FileName, err)
		}
	}
	return loaded.ValidatePaths(schemas...)
}

const runRequire = "a run without runshim would not honour the lists, and could undo a deploy. Run `runshim require` to make such a run stop."

// guardAdvice tells the user to run `runshim require` if the root module has
// lists and no guard. Otherwise it is empty. Print it after "Warning: ".
func guardAdvice(repo locate.Repository) string {
	if len(guard.Files(repo)) > 0 {
		return ""
	}
	if lists, _, _ := findLists(repo); len(lists) == 0 {
		return ""
	}
	return runRequire
}
