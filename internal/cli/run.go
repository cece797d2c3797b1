package cli

import (
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"runshim/internal/cli/override"
	"runshim/internal/scratch"
)

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run -- COMMAND [ARG...]",
		Short: "Run one command through runshim, installing nothing",
		Long: `Run a command with runshim in place of google and google-beta, through
dev_overrides in a temporary copy of your CLI configuration. Nothing in the
repository or your configuration changes. The command gets the terminal and
any signals, and its exit status is runshim's.

init is run as it is, since it must install the real provider.`,
		Example: `  runshim run -- terraform plan
  runshim run -- tofu apply -var-file=prod.tfvars
  runshim run -- make plan`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the command to run, as in `runshim run -- terraform plan`")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			self, err := os.Executable()
			if err != nil {
				return err
			}
			status, err := override.Run(workDir(cmd), args, self)
			if err != nil {
				return err
			}
			return exitStatus(status)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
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
