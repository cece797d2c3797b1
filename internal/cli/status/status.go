// Package status says what is live that a root module's configuration does not
// say, and whether the next apply keeps it.
//
// The provider finds the differences, but is not told what is sensitive. So this
// package holds each one against the plan before anything is shown.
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
	var p tfcli.Plan
	if found.any() || slices.ContainsFunc(log.Planned, changesCloudRun) {
		if p, err = planner.Show(ctx); err != nil {
			return Report{}, err
		}
	}
	words := sync.OnceValue(func() map[string]bool { return writtenWords(job.Survey(ctx, t.Repo).Root) })
	return newReport(log, p, found, newCensor(p, words), allValues), nil
}

// changesCloudRun reports whether an apply would change an object that exists.
func changesCloudRun(c tfcli.LoggedChange) bool {
	return isCloudRun(c.Resource.Type) && c.Action != "create"
}

func isCloudRun(resourceType string) bool { return slices.Contains(normalize.Types(), resourceType) }

// An object is a live object, by its resource type and id.
type object struct{ resourceType, id string }

// drift has an entry for each object that the provider has examined.
type drift map[object][]normalize.Drift

func (d drift) any() bool {
	for _, rows := range d {
		if len(rows) > 0 {
			return true
		}
	}
	return false
}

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

func newReport(log tfcli.Log, p tfcli.Plan, found drift, c censor, allValues bool) Report {
	report := Report{Resources: []Resource{}, Warnings: []string{}}
	stops, savesRecord := map[string]bool{}, map[string]bool{}
	for _, d := range log.Diagnostics {
		switch {
		case d.Summary == normalize.StopSummary:
			stops[d.Address] = true
		case d.Summary == normalize.SavesRecordSummary:
			savesRecord[d.Address] = true
		case d.IsOwn() && !d.OnResource() && !slices.Contains(report.Warnings, d.Detail):
			report.Warnings = append(report.Warnings, d.Detail) // of the settings
		}
	}
	report.unapplied = slices.ContainsFunc(log.Planned, func(c tfcli.LoggedChange) bool {
		return isCloudRun(c.Resource.Type) && slices.Contains([]string{"create", "update", "replace", "delete"}, c.Action) && !savesRecord[c.Resource.Address]
	})
	for _, gone := range log.Drift {
		if gone.Action == "delete" && isCloudRun(gone.Resource.Type) {
			report.Resources = append(report.Resources, Resource{Address: gone.Resource.Address, Type: gone.Resource.Type, Deleted: true, Fields: []Field{}})
		}
	}
	for _, change := range p.Changes {
		if change.Mode != "managed" || change.Deposed != "" {
			continue
		}
		rows, examined := found[objectOf(change)]
		if !examined && isCloudRun(change.Type) && (change.Action() == tfcli.Update || change.Action() == tfcli.Replace) {
			report.Warnings = append(report.Warnings, change.Address+" has changes that runshim did not examine, as when it is tainted, "+
				"every rule is disabled, or the plan runs on another machine. Read the plan itself.")
		}
		if len(rows) == 0 {
			continue
		}
		report.Resources = append(report.Resources, Resource{
			Address: change.Address, Type: change.Type, Replaced: change.Action() == tfcli.Replace, Stops: stops[change.Address],
			Fields: fieldsOf(change, rows, c, allValues),
		})
	}
	slices.SortFunc(report.Resources, func(a, b Resource) int { return cmp.Compare(a.Address, b.Address) })
	return report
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
	return append(images, others...)
}
