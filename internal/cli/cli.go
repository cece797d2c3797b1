// Package cli is runshim's command line.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// Main runs the command line, given without the program's name, and returns
// the exit status: 0, 1 for a failure, 2 for wrong usage.
func Main(args []string) int { return execute(args, os.Stdout, os.Stderr) }

// exitStatus ends the program with this status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func execute(args []string, stdout, stderr io.Writer) int {
	parsed := false // errors in options and arguments come before any hook
	root := rootCommand()
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if err := checkExclude(cmd); err != nil {
			return err
		}
		parsed = true
		return checkWorkDir(workDir(cmd))
	}
	root.SetArgs(doubleDashes(args))
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletion(root)

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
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
	addGroup(root, "Everyday commands:", adoptCommand(), installCommand(), statusCommand(), checkCommand(), compareCommand())
	addGroup(root, "Other ways to run or distribute runshim:", runCommand(), lockCommand(), vendorCommand(), mirrorCommand(), uninstallCommand())
	root.AddCommand(rulesCommand(), versionCommand(), sweepCommand())
	root.PersistentFlags().String(chdirFlag, "", "work in `DIR` (also -chdir=DIR)")
	addRecursiveFlags(root)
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
