package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/install"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/normalize/owner"
)

// checkCommands make sure that plans go through runshim.
func checkCommands() []*cobra.Command {
	return []*cobra.Command{checkCommand()}
}

func checkCommand() *cobra.Command {
	return perRootModule(&cobra.Command{
		Use:   "check",
		Short: "Say whether plans here go through runshim",
		Long: `Exit 0 if every pinned google and google-beta provider goes through runshim,
and say how, with which upstream and which ignore lists. Otherwise exit 1 and
say why not. Nothing is changed.

Run it in CI: after a fresh clone or an upgrade, Terraform falls back to
upstream without a word.`,
		Example: `  terraform init && runshim install && runshim check
  runshim -chdir=envs/prod check`,
		Args: cobra.NoArgs,
	}, check)
}

// check is the job of `runshim check`.
func check(_ context.Context, dir string) (checkReport, error) {
	repo, err := locate.Open(dir)
	if err != nil {
		return checkReport{}, err
	}
	if err := repo.RequirePins(); err != nil {
		return checkReport{}, err
	}
	var found checkReport
	err = errors.Join(found.addRoutes(repo), found.addSettings(repo))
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

func (r *checkReport) addSettings(repo locate.Repository) error {
	lists, loaded, err := ignoreLists(repo)
	if err != nil {
		return err
	}
	r.Settings = &settingsReport{Lists: lists}
	if loaded.AllDisabled() {
		r.Warnings = append(r.Warnings, "every rule is disabled, so plans are as with upstream alone and no ignore list is honoured.")
	} else {
		r.Settings.Disabled = loaded.Disabled
	}
	return nil
}

// ignoreLists describes each list that it can find, also when it returns an error.
func ignoreLists(repo locate.Repository) ([]string, settings.Settings, error) {
	loaded, settingsErr := settings.Load(repo.Dir)
	var lists []string
	for _, block := range loaded.Blocks {
		lists = append(lists, fmt.Sprintf("%s:%d: %s", inspect.Short(repo, loaded.File), block.Line, describeIgnore(block)))
	}
	places, err := inspect.Annotations(repo)
	for _, place := range places {
		lists = append(lists, place+": "+owner.Annotation+" annotation")
	}
	return lists, loaded, errors.Join(settingsErr, err)
}

func describeIgnore(block owner.Block) string {
	fields := make([]string, len(block.Fields))
	for i, field := range block.Fields {
		fields[i] = field.String()
	}
	text := strings.Join(fields, ", ")
	if len(block.Names) > 0 {
		text += " (names: " + strings.Join(block.Names, ", ") + ")"
	}
	if len(block.Types) > 0 {
		text += " (types: " + strings.Join(block.Types, ", ") + ")"
	}
	return text
}

// guardAdvice tells the user to run `runshim require` if the root module has
// lists and no guard. Otherwise it is empty. Print it after "Warning: ".
func guardAdvice(repo locate.Repository) string {
	if lists, _, _ := ignoreLists(repo); len(lists) == 0 {
		return ""
	}
	if _, err := os.Stat(filepath.Join(repo.Dir, "runshim_override.tf")); err == nil {
		return ""
	}
	return "a run without runshim would not honour the lists, and could undo a deploy. Run `runshim require` to make such a run stop."
}
