package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"runshim/internal/cli/compare"
	"runshim/internal/cli/scratch"
	"runshim/internal/cli/tfcli"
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
  runshim compare --json | jq .total
  runshim compare --recursive`,
		Args: checkPlanCommand,
		RunE: func(cmd *cobra.Command, args []string) error { return runCompare(cmd, args, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func checkPlanCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	command := tfcli.ParseCommand(args)
	if command.Subcommand != "plan" || strings.HasPrefix(command.Program, "-") {
		return errors.New("compare takes a whole plan command, as in `runshim compare -- terraform plan -var-file=prod.tfvars`")
	}
	if isRecursive(cmd) && command.Dir(".") != "." {
		return errors.New("--recursive chooses the directories: leave out the plan command's -chdir, or put it before `compare`")
	}
	for _, arg := range command.Args {
		name, _, _ := strings.Cut(strings.Replace(arg, "--", "-", 1), "=")
		if name == "-out" || name == "-generate-config-out" || name == "-json-into" {
			return fmt.Errorf("compare writes no files: leave out %s", name)
		}
	}
	return nil
}

// A compareReport has no comparison where a plan failed.
type compareReport struct{ *compare.Report }

func (r compareReport) Print(stdout, stderr io.Writer) {
	if r.Report == nil {
		return
	}
	_, _ = io.WriteString(stdout, r.String())
	for _, warning := range r.Warnings {
		_, _ = fmt.Fprintf(stderr, "\nWarning: %s: %s\n", warning.Address, warning.Text)
	}
}

func runCompare(cmd *cobra.Command, planCommand []string, asJSON bool) error {
	outcomes, err := compareRootModules(cmd, planCommand)
	if err != nil {
		return err
	}
	if !isRecursive(cmd) {
		switch only := outcomes[0]; {
		case only.Err != nil:
			return only.Err
		case asJSON:
			return writeIndented(cmd.OutOrStdout(), only.Report.Report)
		}
		cmd.PrintErrln()
		return printOutcomes(cmd, outcomes)
	}
	var all compare.Combined
	for _, o := range outcomes {
		all.Add(o.Path, o.Report.Report, o.Err)
	}
	if asJSON {
		return errors.Join(writeIndented(cmd.OutOrStdout(), all), failure(cmd, outcomes))
	}
	err = printOutcomes(cmd, outcomes)
	cmd.Println(all.Total)
	return err
}

// compareRootModules gives all comparisons one temporary directory, since each
// such directory has a process that sweeps it.
func compareRootModules(cmd *cobra.Command, planCommand []string) ([]outcome[compareReport], error) {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	cmd.SetContext(ctx)
	progress := func(stage string) {
		if !isRecursive(cmd) {
			cmd.PrintErrln(stage)
		}
	}
	var temporary string
	makeTemporary := sync.OnceValue(func() (err error) { temporary, err = scratch.New(); return err })
	outcomes, err := runJob(cmd, func(ctx context.Context, dir string) (compareReport, error) {
		comparison, err := compare.New(dir, planCommand)
		if err != nil {
			return compareReport{}, err
		}
		if err := makeTemporary(); err != nil {
			return compareReport{}, err
		}
		report, err := comparison.Run(ctx, temporary, progress)
		if err != nil {
			return compareReport{}, err
		}
		return compareReport{&report}, nil
	})
	return outcomes, errors.Join(err, os.RemoveAll(temporary))
}

func writeIndented[D *compare.Report | compare.Combined](out io.Writer, document D) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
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
