// Package cli is runshim's command line.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/version"
)

// Main runs the command line, given without the program's name, and returns
// the exit status: 0, 1 for a failure, 2 for wrong usage.
func Main(args []string) int { return execute(args, os.Stdout, os.Stderr) }

// usageError is a mistake in the command line that a command finds by itself.
type usageError struct{ error }

// exitStatus ends the program with this status and no further message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func execute(args []string, stdout, stderr io.Writer) int {
	var chdir string
	parsed := false // cobra's own errors, all about usage, come before any hook
	root := rootCommand()
	root.PersistentFlags().StringVar(&chdir, "chdir", "", "switch to the root module in `DIR` first (also -chdir=DIR)")
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		parsed = true
		if chdir == "" {
			return nil
		}
		return os.Chdir(chdir)
	}
	root.SetArgs(doubleDashes(args))
	root.SetOut(stdout)
	root.SetErr(stderr)

	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	root.PrintErrln("Error:", strings.TrimSpace(err.Error()))
	if _, usage := errors.AsType[usageError](err); usage || !parsed {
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
		Example: `  terraform init
  runshim compare      # what would change? Alters nothing
  runshim install      # from now on, plans here go through runshim
  runshim uninstall    # and back`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate(versionLine())
	root.AddCommand(
		versionCommand(),
	)
	return root
}

// doubleDashes accepts Terraform's spelling of long options, with one dash. It
// stops where another program's arguments begin.
func doubleDashes(args []string) []string {
	out := append([]string{}, args...)
	words := 0
	for i, arg := range out {
		if arg == "--" {
			break
		}
		switch name, _, _ := strings.Cut(arg, "="); name {
		case "-chdir", "-json", "-force", "-help", "-version":
			out[i] = "-" + arg
		}
		if !strings.HasPrefix(arg, "-") && (i == 0 || out[i-1] != "--chdir") {
			words++
		}
		if words == 2 && startsProgram(out[:i]) {
			break
		}
	}
	return out
}

func startsProgram(before []string) bool {
	return slices.Contains(before, "run") || slices.Contains(before, "compare")
}
