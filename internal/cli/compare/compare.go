// Package compare plans a root module twice, with upstream alone and through
// runshim, and reports the difference. A report holds addresses, attribute
// names and counts, and never a value.
package compare

import (
	"context"
	"os"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
	"runshim/shim"
)

// Run plans both sides. The plan files lie below scratch, which must be private,
// and progress is told of each stage.
func Run(ctx context.Context, t tfcli.Trial, scratch string, progress func(stage string)) (Report, error) {
	baseline := tfcli.Upstream
	if len(job.Survey(ctx, t.Repo).WithBlocks()) > 0 {
		baseline = tfcli.Disabled
	}
	alone, err := t.Planner(scratch, baseline)
	if err != nil {
		return Report{}, err
	}
	wrapped, err := t.Planner(scratch, tfcli.Runshim)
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
	var known tfcli.Schemas
	if before.updates() || after.updates() {
		progress("Comparing...")
		if known, err = alone.Schemas(ctx); err != nil {
			return Report{}, err
		}
	}
	return newReport(before, after, known), nil
}

func planWith(ctx context.Context, planner tfcli.Planner) (plan, error) {
	log, err := planner.Plan(ctx)
	if err != nil {
		return plan{}, err
	}
	shown, err := planner.Show(ctx)
	result := plan{Plan: shown}
	for _, d := range log.Diagnostics {
		result.note(d)
	}
	return result, err
}
