// Package run runs one command through runshim, by dev_overrides in a temporary configuration.
package run

import (
	"errors"
	"os"

	"runshim/internal/cli/job"

	"github.com/spf13/cobra"
)

// Command returns `runshim run`.
func Command() *cobra.Command {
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
			status, err := withOverrides(job.WorkDir(cmd), args, self)
			if err != nil {
				return err
			}
			return job.ExitStatus(status)
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}
