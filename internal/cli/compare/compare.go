// Package compare plans a root module twice, with upstream alone and through
// runshim, and reports the difference. A report holds addresses, attribute
// names and counts, and never a value.
package compare

import (
	"context"
	"os"
	"regexp"
	"slices"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/explain"
	"runshim/shim"
)

// run plans both sides. The plan files lie below scratch, which must be private,
// and progress is told of each stage.
func run(ctx context.Context, t tfcli.Trial, scratch string, progress func(stage string)) (*Report, error) {
	baseline := tfcli.Upstream
	if len(job.Survey(ctx, t.Repo).WithBlocks()) > 0 {
		baseline = tfcli.Disabled
	}
	alone, err := t.Planner(scratch, baseline)
	if err != nil {
		return nil, err
	}
	wrapped, err := t.Planner(scratch, tfcli.Runshim)
	if err != nil {
		return nil, err
	}
	wrapped.Setenv("RUNSHIM_EXPLAIN", "1")
	wrapped.Setenv(shim.DriftVariable, os.DevNull) // so that the stop is a warning, and there is a plan to compare

	progress("Planning with upstream alone (1 of 2)...")
	before, err := planWith(ctx, alone)
	if err != nil {
		return nil, err
	}
	progress("Planning through runshim (2 of 2)...")
	after, err := planWith(ctx, wrapped)
	if err != nil {
		return nil, err
	}
	var known tfcli.Schemas
	if slices.ContainsFunc(slices.Concat(before.Changes, after.Changes), isUpdate) {
		progress("Comparing...")
		if known, err = alone.Schemas(ctx); err != nil {
			return nil, err
		}
	}
	return newReport(before, after, known), nil
}

func isUpdate(c tfcli.ResourceChange) bool { return c.Action() == tfcli.Update }

// A plan is one side of a comparison, with what was said while it was made.
type plan struct {
	tfcli.Plan
	said []tfcli.Diagnostic
}

func planWith(ctx context.Context, planner tfcli.Planner) (plan, error) {
	log, err := planner.Plan(ctx)
	if err != nil {
		return plan{}, err
	}
	shown, err := planner.Show(ctx)
	return plan{shown, log.Diagnostics}, err
}

// These match where a warning has the resource's name, which is a value.
var (
	title    = regexp.MustCompile(`^google_.*?: `)
	selector = regexp.MustCompile(`names = \[".*?"\]`)
)

// notices returns the rules that fired, by address, and runshim's other warnings on resources.
func (p plan) notices() (rules map[string][]string, warnings []Warning) {
	rules = map[string][]string{}
	for _, d := range p.said {
		text := selector.ReplaceAllString(title.ReplaceAllString(d.Detail, ""), "names = [NAME]")
		switch fired := explain.Rules(d.Summary, d.Detail); {
		case fired != nil:
			rules[d.Address] = append(rules[d.Address], fired...)
		case !d.IsOwn() || !d.OnResource():
		case d.Summary == normalize.SavesRecordSummary: // the table says so
		case d.Summary == normalize.StopSummary || d.Summary == normalize.UntrustedSummary:
			warnings = append(warnings, Warning{d.Address, "a plan through runshim stops here. " + text})
		default:
			warnings = append(warnings, Warning{d.Address, text})
		}
	}
	return rules, warnings
}
