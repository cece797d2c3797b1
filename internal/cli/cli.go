// Package cli is runshim's root command. Each subcommand is a package below it.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/adopt"
	"runshim/internal/cli/check"
	"runshim/internal/cli/compare"
	"runshim/internal/cli/install"
	"runshim/internal/cli/job"
	"runshim/internal/cli/lock"
	"runshim/internal/cli/mirror"
	"runshim/internal/cli/rules"
	"runshim/internal/cli/run"
	"runshim/internal/cli/status"
	"runshim/internal/cli/uninstall"
	"runshim/internal/cli/vendoring"
	"runshim/internal/scratch"
)

// Main runs the command line, given without the program's name, and returns
// the exit status: 0, 1 for a failure, 2 for wrong usage.
func Main(args []string) int { return execute(args, os.Stdout, os.Stderr) }

func execute(args []string, stdout, stderr io.Writer) int {
	parsed := false // errors in options and arguments come before any hook
	root := rootCommand()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := job.CheckExclude(cmd); err != nil {
			return err
		}
		parsed = true
		return checkWorkDir(job.WorkDir(cmd))
	}
	root.SetArgs(doubleDashes(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)

	cmd, err := root.ExecuteContextC(job.WithLoader(context.Background()))
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[job.ExitStatus](err); ok {
		return int(code)
	}
	root.PrintErrln("Error:", strings.TrimSpace(err.Error()))
	if !parsed {
		root.PrintErrf("Run `%s --help` for usage.\n", cmd.CommandPath())
		return 2
	}
	return 1
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "runshim",
		Short: "Remove false Cloud Run diffs from Terraform and OpenTofu plans",
		Long: `runshim stands between Terraform or OpenTofu and the google or google-beta
provider that a repository pins, so that Cloud Run plans show real changes only.`,
		Example: `  runshim adopt      # once for a repository: shows one diff, and asks
  runshim install    # after init, in each new clone
  runshim status     # what is live that the configuration does not say?`,
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	addGroup(root, "Everyday commands:",
		adopt.Command(), install.Command(), status.Command(), check.Command(), compare.Command())
	addGroup(root, "Other ways to run or distribute runshim:",
		run.Command(), lock.Command(), vendoring.Command(), mirror.Command(), uninstall.Command())
	root.AddCommand(rules.Command(), versionCommand(), sweepCommand())
	root.PersistentFlags().String(job.ChdirFlag, "", "work in `DIR` (also -chdir=DIR)")
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Example = "  runshim help install"
		help.Args = func(_ *cobra.Command, topic []string) error { _, _, err := root.Find(topic); return err }
	}
	return root
}

func init() { cobra.EnableCommandSorting = false }

// addGroup adds a section of --help.
func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// sweepCommand is how a temporary directory's sweeper is started.
func sweepCommand() *cobra.Command {
	return &cobra.Command{
		Use:    scratch.SweepCommand + " PID DIR",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			owner, err := strconv.Atoi(args[0])
			if err != nil {
				return err
			}
			return scratch.Sweep(owner, args[1])
		},
	}
}
