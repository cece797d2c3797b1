package rig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// CommandTimeout is the deadline of a command whose context has none.
	CommandTimeout = 3 * time.Minute
	// gracePeriod lets an interrupted CLI stop its providers before it is killed.
	gracePeriod = 10 * time.Second
)

// Result is what a finished command left.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Output returns both streams.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// Unwrapped returns both streams on one line, however the CLI wrapped them.
func (r Result) Unwrapped() string { return strings.Join(strings.Fields(r.Output()), " ") }

// Run runs the CLI in Dir, without colour. A non-zero exit is not an error;
// failing to start or missing the deadline is.
func (w *Workspace) Run(ctx context.Context, route Route, args ...string) (Result, error) {
	// The CLI takes this flag from anywhere among a command's arguments.
	return w.Exec(ctx, route, w.CLIPath, append(slices.Clip(args), "-no-color")...)
}

// Must is Run with a non-zero exit as an error that holds the output.
func (w *Workspace) Must(ctx context.Context, route Route, args ...string) (Result, error) {
	result, err := w.Run(ctx, route, args...)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s %s (%s) exited with %d:\n%s", w.CLI.Command(), strings.Join(args, " "), route, result.ExitCode, result.Output())
	}
	return result, err
}

// Exec runs any program, given by its path, as Run runs the CLI.
func (w *Workspace) Exec(ctx context.Context, route Route, program string, args ...string) (Result, error) {
	run := func() (Result, error) { return w.exec(ctx, route, program, args) }
	if route == Upstream && w.block != "" {
		return w.withoutBlock(run)
	}
	return run()
}

func (w *Workspace) exec(ctx context.Context, route Route, program string, args []string) (Result, error) {
	if route == Runshim {
		if _, err := w.rig.Bin(); err != nil {
			return Result{}, err
		}
	}
	if _, ok := ctx.Deadline(); !ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, CommandTimeout)
		defer cancel()
	}
	var stdout, stderr bytes.Buffer
	cmd := w.Command(ctx, route, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	result := Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if _, exited := errors.AsType[*exec.ExitError](err); exited || ctx.Err() != nil {
		err = ctx.Err()
	}
	if err != nil {
		return result, fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, result.Output())
	}
	return result, nil
}

// Command returns a program ready to start in Dir, for a caller that signals,
// times or redirects it. When ctx ends, it is interrupted and then killed. On
// the Runshim route, call Rig.Bin first.
func (w *Workspace) Command(ctx context.Context, route Route, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = w.Dir, w.Environ(route)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = gracePeriod
	return cmd
}
