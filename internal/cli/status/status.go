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

	"github.com/tidwall/gjson"

	"runshim/internal/cli/inspect"
	"runshim/internal/cli/job"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/shim"
)

// run makes one plan, whose files lie below scratch, which must be private. The report
// has images and traffic, and with allValues other values too, unless they are sensitive.
func run(ctx context.Context, t tfcli.Trial, scratch string, allValues bool) (report, error) {
	planner, err := t.Planner(scratch, tfcli.Runshim)
	if err != nil {
		return report{}, err
	}
	defer func() { _ = os.RemoveAll(planner.Dir) }()
	driftFile := filepath.Join(planner.Dir, "drift")
	if err := os.WriteFile(driftFile, nil, 0o600); err != nil {
		return report{}, err
	}
	planner.Setenv(shim.DriftVariable, driftFile)
	log, err := planner.Plan(ctx, "-lock=false", "-refresh=true")
	if err != nil {
		return report{}, err
	}
	found, err := readDrift(driftFile)
	if err != nil {
		return report{}, err
	}
	p, err := planner.Show(ctx)
	if err != nil {
		return report{}, err
	}
	source := sync.OnceValue(func() source { return readSource(job.Survey(ctx, t.Repo).Root) })
	r, err := newReport(log, p, found, secretsOf(p, source), allValues)
	// This plan went through runshim. The user's next one may not, and then no list keeps anything.
	if r.reliesOnList() && slices.ContainsFunc(t.Repo.Pins, func(pin locate.Pin) bool { return pin.Package.IsUpstream() }) {
		r.warnings = append(r.warnings, inspect.Advice(job.Survey(ctx, t.Repo))...)
	}
	return r, err
}

// An object is a live object, by its resource type and id. Several resources may manage one.
type object struct{ resourceType, id string }

func objectOf(c tfcli.ResourceChange) object {
	return object{c.Type, gjson.GetBytes(c.Change.Before, "id").Str}
}

func isCloudRun(resourceType string) bool { return slices.Contains(normalize.Types(), resourceType) }

// drift has an entry for each object that the provider has examined.
type drift map[object][]normalize.Drift

func readDrift(path string) (drift, error) {
	lines, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	found := drift{}
	for line := range bytes.Lines(lines) {
		var told shim.DriftReport
		if err := json.Unmarshal(line, &told); err != nil {
			return nil, fmt.Errorf("cannot read what the provider reported (check that the temporary directory has room): %w", err)
		}
		key := object{told.Type, told.ID}
		found[key] = append(found[key], told.Rows...)
	}
	return found, nil
}

func newReport(log tfcli.Log, p tfcli.Plan, found drift, known secrets, allValues bool) (report, error) {
	r, stops := readLog(log)
	changes := existing(p)
	censors := censorsOf(known, changes, p.Drift)
	for _, change := range changes {
		c, action := censors[objectOf(change)], change.Action()
		rows, examined := found[objectOf(change)]
		res := resource{
			Address: change.Address, Type: change.Type, Fields: c.fields(rows, action == tfcli.Replace, allValues),
			Deleted: action == deletedOutside, Replaced: action == tfcli.Replace,
			Stops: stops[change.Address] != "", stop: stops[change.Address],
		}
		if isCloudRun(change.Type) {
			var err error
			if res.member, err = c.member(change, rows); err != nil {
				return report{}, fmt.Errorf("cannot read what the plan says of %s: %w", change.Address, err)
			}
			res.tainted = change.IsTainted()
			res.unexamined = !examined && !res.tainted && (action == tfcli.Update || action == tfcli.Replace)
		}
		if res.unexamined {
			r.warnings = append(r.warnings, res.Address+" has changes that runshim did not examine, as when "+
				"every rule is disabled, or the plan runs on another machine. Read the plan itself.")
		}
		r.resources = append(r.resources, res)
	}
	return r, nil
}

// deletedOutside is the action of a Cloud Run resource that the refresh did not find.
const deletedOutside tfcli.Action = "deleted outside"

// existing returns the change of each resource that the state has, by address.
func existing(p tfcli.Plan) []tfcli.ResourceChange {
	changes := slices.Clone(p.Changes)
	for _, refresh := range p.Drift {
		if refresh.Action() == tfcli.Delete && isCloudRun(refresh.Type) {
			refresh.Change.Actions = []string{string(deletedOutside)}
			changes = append(changes, refresh)
		}
	}
	changes = slices.DeleteFunc(changes, func(c tfcli.ResourceChange) bool {
		return c.Mode != "managed" || c.Deposed != "" || !gjson.ParseBytes(c.Change.Before).IsObject()
	})
	slices.SortFunc(changes, func(a, b tfcli.ResourceChange) int { return cmp.Compare(a.Address, b.Address) })
	return changes
}

// readLog returns a report with no resources yet, and the summary of each stop by address.
func readLog(log tfcli.Log) (r report, stops map[string]string) {
	stops = map[string]string{}
	savesRecord := map[string]bool{}
	for _, d := range log.Diagnostics {
		switch {
		case d.Summary == normalize.StopSummary || d.Summary == normalize.UntrustedSummary:
			stops[d.Address] = d.Summary
		case d.Summary == normalize.SavesRecordSummary:
			savesRecord[d.Address] = true
		case d.IsOwn() && !d.OnResource() && !slices.Contains(r.warnings, d.Detail):
			r.warnings = append(r.warnings, d.Detail)
		}
	}
	r.unapplied = slices.ContainsFunc(log.Planned, func(c tfcli.LoggedChange) bool {
		writes := slices.Contains([]string{"create", "update", "replace", "delete"}, c.Action)
		return writes && isCloudRun(c.Resource.Type) && !savesRecord[c.Resource.Address]
	})
	return r, stops
}
