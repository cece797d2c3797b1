// Package job is what the commands share: it finds the root modules that a command line
// names, runs the command's job on each, and prints the outcomes.
package job

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
)

// A Func is a job: a command's work on the root module in dir. It prints nothing and
// leaves the process's directory and environment alone, so several can run at
// once. Its report is printed also when it fails, so the zero report must print
// nothing.
type Func[R any] func(ctx context.Context, dir string) (R, error)

// PerRootModule makes a command run a job and print its reports.
func PerRootModule[R Report](cmd *cobra.Command, work Func[R]) *cobra.Command {
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		outcomes, err := Run(cmd, work)
		if err != nil {
			return err
		}
		return PrintOutcomes(cmd, outcomes)
	}
	return cmd
}

// Run runs a job on the root modules that the command line names. The error
// is for a failure to find them.
func Run[R Report](cmd *cobra.Command, work Func[R]) ([]Outcome[R], error) {
	if IsRecursive(cmd) {
		paths, err := rootModulePaths(cmd)
		if err != nil {
			return nil, err
		}
		return RunOn(cmd, paths, Activity{Title: "Root modules done"}, work), nil
	}
	result, err := work(cmd.Context(), WorkDir(cmd))
	return []Outcome[R]{{".", result, err}}, nil
}

var errInterrupted = errors.New("interrupted before it started")

// RunOn runs a job on root modules, whose paths lead from the command's directory.
func RunOn[R any](cmd *cobra.Command, paths []string, doing Activity, work Func[R]) []Outcome[R] {
	outcomes := make([]Outcome[R], len(paths))
	progress := startProgress(cmd, doing, len(paths))
	var group errgroup.Group
	// Jobs wait for disks and APIs, and a plan takes hundreds of megabytes.
	group.SetLimit(min(max(runtime.GOMAXPROCS(0), 4), 8))
	for i, path := range paths {
		group.Go(func() error {
			o := Outcome[R]{Path: filepath.ToSlash(path), Err: errInterrupted}
			if cmd.Context().Err() == nil {
				o.Report, o.Err = work(cmd.Context(), filepath.Join(WorkDir(cmd), path))
			}
			outcomes[i] = o
			progress.advance(o.Path)
			return nil
		})
	}
	_ = group.Wait() // each error is in its outcome
	return outcomes
}
