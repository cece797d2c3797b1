package job

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// A Report is what a command found or did in one root module.
type Report interface {
	Print(stdout, stderr io.Writer)
}

// An Outcome is what a job returned for one root module.
type Outcome[R any] struct {
	// Path leads from the command's directory to the root module, with slashes.
	Path   string
	Report R
	Err    error
}

// PrintOutcomes prints the reports, and returns an error if any job failed.
func PrintOutcomes[R Report](cmd *cobra.Command, outcomes []Outcome[R]) error {
	if !IsRecursive(cmd) {
		outcomes[0].Report.Print(cmd.OutOrStdout(), cmd.ErrOrStderr())
		return outcomes[0].Err
	}
	for _, o := range outcomes {
		printUnderHeading(cmd, o)
	}
	cmd.Println(summary(outcomes))
	if Failure(cmd, outcomes) != nil {
		return ExitStatus(1)
	}
	return nil
}

// Failure returns the error that ends a command which has printed its outcomes
// in a form of its own, or nil if every job succeeded.
func Failure[R Report](cmd *cobra.Command, outcomes []Outcome[R]) error {
	switch {
	case !IsRecursive(cmd):
		return outcomes[0].Err
	case len(failedPaths(outcomes)) > 0:
		return errors.New(summary(outcomes))
	}
	return nil
}

// printUnderHeading also names the root module in each warning and error, for
// those who read standard error apart.
func printUnderHeading[R Report](cmd *cobra.Command, o Outcome[R]) {
	cmd.Printf("==> %s\n", o.Path)
	var problems strings.Builder
	o.Report.Print(cmd.OutOrStdout(), &problems)
	if o.Err != nil {
		fmt.Fprintln(&problems, "Error:", strings.TrimSpace(o.Err.Error()))
	}
	for line := range strings.Lines(problems.String()) {
		if kind, text, _ := strings.Cut(line, ": "); kind == "Warning" || kind == "Error" {
			line = kind + ": " + o.Path + ": " + text
		}
		cmd.PrintErr(line)
	}
	cmd.Println()
}

func summary[R Report](outcomes []Outcome[R]) string {
	failed := failedPaths(outcomes)
	text := fmt.Sprintf("Root modules: %d succeeded, %d failed", len(outcomes)-len(failed), len(failed))
	if len(failed) > 0 {
		text += " (" + strings.Join(failed, ", ") + ")"
	}
	return text + "."
}

func failedPaths[R Report](outcomes []Outcome[R]) []string {
	var paths []string
	for _, o := range outcomes {
		if o.Err != nil {
			paths = append(paths, o.Path)
		}
	}
	return paths
}
