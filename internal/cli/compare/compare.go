// Package compare plans a root module twice, with upstream alone and through
// runshim, and reports the difference. A report holds addresses, attribute
// names and counts, and never a value.
package compare

import (
	"context"
	"os"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/trial"
	"runshim/shim"
)

// Run plans both sides. The plan files lie below scratch, which must be private,
// and progress is told of each stage.
func Run(ctx context.Context, t trial.Trial, scratch string, progress func(stage string)) (Report, error) {
	baseline := trial.Upstream
	if guard.Take(t.Repo).HasGuard() {
		baseline = trial.Disabled
	}
	alone, err := t.Planner(scratch, baseline)
	if err != nil {
		return Report{}, err
	}
	wrapped, err := t.Planner(scratch, trial.Runshim)
	if err != nil {
		return Report{}, err
	}
	wrapped.Setenv("RUNSHIM_EXPLAIN", "1")
	wrapped.Setenv(shim.DriftVariable, os.DevNull) // so that the stop is a warning, and there is a plan to compare

	progress("Planning with upstream alone (1 of 2)...")
	before, err := planWith(ctx, alone)
	if err != nil {
		return Report{}, err
	}
	progress("Planning through runshim (2 of 2)...")
	after, err := planWith(ctx, wrapped)
	if err != nil {
		return Report{}, err
	}
	var known schemas
	if before.updates() || after.updates() {
		progress("Comparing...")
		if known, err = trial.Schemas[schemas](ctx, alone); err != nil {
			return Report{}, err
		}
	}
	return newReport(before, after, known), nil
}

func planWith(ctx context.Context, planner trial.Planner) (plan, error) {
	log, err := planner.Plan(ctx)
	if err != nil {
		return plan{}, err
	}
	result, err := trial.Show[plan](ctx, planner)
	for _, d := range log.Diagnostics {
		result.note(d)
	}
	return result, err
}
