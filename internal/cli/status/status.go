// Package status says what a root module's services, jobs and pools are running, what is
// live that its configuration does not say, and whether the next apply keeps that.
//
// The first comes from the plan's refreshed state. The provider finds the differences, but
// is not told what is sensitive. So all is held against the plan's marks before it is shown.
package status

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/shim"
)

// Run makes one plan, whose files lie below scratch, which must be private. The
// report has images, and with allValues other values too, unless they are sensitive.
func Run(ctx context.Context, t tfcli.Trial, scratch string, allValues bool) (Report, error) {
	planner, err := t.Planner(scratch, tfcli.Runshim)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = os.RemoveAll(planner.Dir) }()
	driftFile := filepath.Join(planner.Dir, "drift")
	if err := os.WriteFile(driftFile, nil, 0o600); err != nil {
		return Report{}, err
	}
	planner.Setenv(shim.DriftVariable, driftFile)
	log, err := planner.Plan(ctx, "-lock=false", "-refresh=true")
	if err != nil {
		return Report{}, err
	}
	found, err := readDrift(driftFile)
	if err != nil {
		return Report{}, err
	}
	p, err := planner.Show(ctx)
	if err != nil {
		return Report{}, err
	}
	source := sync.OnceValue(func() source { return readSource(job.Survey(ctx, t.Repo).Root) })
	return newReport(log, p, found, newCensor(p, source), allValues)
}

func isCloudRun(resourceType string) bool { return slices.Contains(normalize.Types(), resourceType) }

// An object is a live object, by its resource type and id.
type object struct{ resourceType, id string }

// drift has an entry for each object that the provider has examined.
type drift map[object][]normalize.Drift

func readDrift(path string) (drift, error) {
	lines, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found := drift{}
	for line := range bytes.Lines(lines) {
		var report shim.DriftReport
		if err := json.Unmarshal(line, &report); err != nil {
			return nil, fmt.Errorf("cannot read what the provider reported (check that the temporary directory has room): %w", err)
		}
		key := object{report.Type, report.ID}
		found[key] = append(found[key], report.Rows...)
	}
	return found, nil
}

func newReport(log tfcli.Log, p tfcli.Plan, found drift, c censor, allValues bool) (Report, error) {
	said := readLog(log)
	report := Report{Warnings: said.warnings, unapplied: said.unapplied}
	for _, change := range existing(p) {
		rows, examined := found[objectOf(change)]
		resource := Resource{
			Address: change.Address, Type: change.Type, Fields: fieldsOf(change, rows, c, allValues),
			Deleted: change.Action() == deletedOutside, Replaced: change.Action() == tfcli.Replace,
			Stops: said.stops[change.Address] != "", stop: said.stops[change.Address],
			tainted:    change.IsTainted(),
			unexamined: !examined && isCloudRun(change.Type) && !change.IsTainted() && (change.Action() == tfcli.Update || change.Action() == tfcli.Replace),
		}
		member, err := c.member(change, rows)
		if err != nil {
			return Report{}, fmt.Errorf("cannot read what the plan says of %s: %w", change.Address, err)
		}
		report.add(resource, member)
	}
	return report, nil
}

// fieldsOf returns images first, and the rest by name. It sorts what is shown, so
// the order says nothing of a hidden name.
func fieldsOf(change tfcli.ResourceChange, rows []normalize.Drift, c censor, allValues bool) []Field {
	var images, others []Field
	for _, row := range rows {
		field := c.field(objectOf(change), row, allValues)
		field.Kept = field.Kept && change.Action() != tfcli.Replace
		switch {
		case field.Kept && !field.IsLive && !field.IsConfigured: // a default of upstream's, in a block that is gone
		case row.Image:
			images = append(images, field)
		case !slices.ContainsFunc(others, field.equal):
			others = append(others, field)
		}
	}
	slices.SortStableFunc(others, func(a, b Field) int { return cmp.Compare(a.Field, b.Field) })
	return job.OrEmpty(append(images, others...))
}
