package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runshim/internal/cli/compare"
	"runshim/internal/cli/scratch"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
)

func compareCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "compare [-- terraform plan ARG...]",
		Short: "Plan with and without runshim, and show what vanished",
		Long: `Plan twice, with upstream alone and through runshim, and show for each resource
both actions and the rules that fired. It applies nothing, prints no value and
leaves no plan file. It needs init, and works with or without runshim install.

Without a command it runs terraform or tofu, as the lock file and PATH suggest.`,
		Example: `  runshim compare
  runshim compare -- tofu plan -var-file=prod.tfvars
  runshim compare --json | jq .total`,
		Args: func(_ *cobra.Command, args []string) error { return checkPlanCommand(args) },
		RunE: func(cmd *cobra.Command, args []string) error {
			report, err := runComparison(cmd, args)
			if err != nil {
				return err
			}
			if !asJSON {
				cmd.PrintErrln()
				cmd.Print(report)
				return nil
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(report)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func checkPlanCommand(args []string) error {
	if len(args) == 0 {
		return nil
	}
	command := tfcli.ParseCommand(args)
	if command.Subcommand != "plan" || strings.HasPrefix(command.Program, "-") {
		return errors.New("compare takes a whole plan command, as in `runshim compare -- terraform plan -var-file=prod.tfvars`")
	}
	for _, arg := range command.Args {
		name, _, _ := strings.Cut(strings.Replace(arg, "--", "-", 1), "=")
		if name == "-out" || name == "-generate-config-out" || name == "-json-into" {
			return fmt.Errorf("compare writes no files: leave out %s", name)
		}
	}
	return nil
}

func runComparison(cmd *cobra.Command, args []string) (compare.Report, error) {
	comparison, err := newComparison(args)
	if err != nil {
		return compare.Report{}, err
	}
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	comparison.Progress = cmd.ErrOrStderr()
	if comparison.Scratch, err = scratch.New(); err != nil {
		return compare.Report{}, err
	}
	report, err := comparison.Run(ctx)
	return report, errors.Join(err, os.RemoveAll(comparison.Scratch))
}

func newComparison(args []string) (c compare.Comparison, err error) {
	if len(args) > 0 {
		c.Command = tfcli.ParseCommand(args)
	}
	if c.Repo, err = locate.Open(c.Command.Dir()); err != nil {
		return c, err
	}
	if err := c.Repo.RequirePins(); err != nil {
		return c, err
	}
	flavor, known := tfcli.FlavorOf(c.Command.Program)
	if !known {
		flavor = tfcli.Pick(c.Repo.Pins)
	}
	if len(args) == 0 {
		c.Command.Program = string(flavor)
	}
	if _, err := exec.LookPath(c.Command.Program); err != nil {
		return c, fmt.Errorf("put terraform or tofu on PATH, or name it, as in `runshim compare -- /path/to/terraform plan`: %w", err)
	}
	if c.Config, err = tfcli.LoadConfig(flavor); err != nil {
		return c, err
	}
	c.Binary, err = os.Executable()
	return c, err
}

// interruptible ends the context at the first signal. Where a sweeper will
// tidy up, a later signal ends the process.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if runtime.GOOS != "windows" {
		// Supervisors signal both a process and its group: that counts once.
		context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	}
	return ctx, stop
}
