package cli

import (
	"errors"
	"fmt"
	"os"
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
	return &cobra.Command{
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := locate.Open(".")
			if err != nil {
				return err
			}
			if err := repo.RequirePins(); err != nil {
				return err
			}
			return errors.Join(checkRoutes(cmd, repo), checkSettings(cmd, repo))
		},
	}
}

func checkRoutes(cmd *cobra.Command, repo locate.Repository) error {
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
		build := "this build"
		if !install.SameContent(route.Runshim, self) {
			build = "another build"
		}
		cmd.Printf("%s goes through runshim\n  route:    %s\n  runshim:  %s (%s)\n  upstream: %s\n",
			pin, route.How, inspect.Short(repo, route.Runshim), build, inspect.Short(repo, route.Upstream))
	}
	if inspect.MayRunRemotely(repo) {
		cmd.PrintErrln("Warning: this backend can run plans on another machine. runshim takes part only if the workspace's execution mode is local.")
	}
	return errors.Join(faults...)
}

func checkSettings(cmd *cobra.Command, repo locate.Repository) error {
	lists, loaded, err := ignoreLists(repo)
	if err != nil {
		return err
	}
	if len(lists) == 0 {
		cmd.Println("Ignore lists: none")
	} else {
		cmd.Println("Ignore lists:\n  " + strings.Join(lists, "\n  "))
	}
	if loaded.AllDisabled() {
		cmd.PrintErrln("Warning: every rule is disabled, so plans are as with upstream alone and no ignore list is honoured.")
	} else if len(loaded.Disabled) > 0 {
		cmd.Println("Disabled rules:", strings.Join(loaded.Disabled, ", "))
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
