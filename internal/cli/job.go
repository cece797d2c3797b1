package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"
)

// A report is what a command found or did in one root module.
type report interface {
	Print(stdout, stderr io.Writer)
}

// A job is a command's work on the root module in dir. It prints nothing and
// leaves the process's directory and environment alone, so several can run at
// once. Its report is printed also when it fails, so the zero report must print
// nothing.
type job[R report] func(ctx context.Context, dir string) (R, error)

// An outcome is what a job returned for one root module.
type outcome[R report] struct {
	// Path leads from the command's directory to the root module, with slashes.
	Path   string
	Report R
	Err    error
}

// workDir returns the directory that the command works in.
func workDir(cmd *cobra.Command) string { return cmp.Or(cmd.Flag(chdirFlag).Value.String(), ".") }

// perRootModule makes a command run a job and print its reports.
func perRootModule[R report](cmd *cobra.Command, work job[R]) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		outcomes, err := runJob(cmd, work)
		if err != nil {
			return err
		}
		return printOutcomes(cmd, outcomes)
	}
	return cmd
}

// runJob runs a job on the root modules that the command line names. The error
// is for a failure to find them.
func runJob[R report](cmd *cobra.Command, work job[R]) ([]outcome[R], error) {
	if isRecursive(cmd) {
		return runRecursively(cmd, work)
	}
	result, err := work(cmd.Context(), workDir(cmd))
	return []outcome[R]{{".", result, err}}, nil
}

// printOutcomes prints the reports, and returns an error if any job failed.
func printOutcomes[R report](cmd *cobra.Command, outcomes []outcome[R]) error {
	if !isRecursive(cmd) {
		outcomes[0].Report.Print(cmd.OutOrStdout(), cmd.ErrOrStderr())
		return outcomes[0].Err
	}
	for _, o := range outcomes {
		o.printUnderHeading(cmd)
	}
	cmd.Println(summary(outcomes))
	if failure(cmd, outcomes) != nil {
		return exitStatus(1)
	}
	return nil
}

// failure returns the error that ends a command which has printed its outcomes
// in a form of its own, or nil if every job succeeded.
func failure[R report](cmd *cobra.Command, outcomes []outcome[R]) error {
	switch {
	case !isRecursive(cmd):
		return outcomes[0].Err
	case len(failedPaths(outcomes)) > 0:
		return errors.New(summary(outcomes))
	}
	return nil
}
