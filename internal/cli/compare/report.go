package compare

import (
	"cmp"
	"maps"
	"slices"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
	"runshim/normalize"
)

// Report is the result of a comparison.
type Report struct {
	Resources []Resource `json:"resources"`          // those with an action on either side, by address
	Warnings  []Warning  `json:"warnings,omitempty"` // by address
	Total     Total      `json:"total"`
}

// Warning is one that runshim gave on a resource while it planned.
type Warning struct {
	Address string `json:"address"`
	Text    string `json:"text"`
}

// Resource is one resource on both sides.
type Resource struct {
	Address  string   `json:"address"`
	Upstream Planned  `json:"upstream"`
	Runshim  Planned  `json:"runshim"`
	Verdict  Verdict  `json:"verdict"`
	Vanished []string `json:"vanished"` // attributes that change less, or not at all, through runshim
	Rules    []string `json:"rules"`
}

// Planned is one side's plan for a resource.
type Planned struct {
	Action  tfcli.Action `json:"action"`
	Changes int          `json:"changes,omitempty"` // of an update
	// RecordOnly marks an update that saves runshim's record and writes nothing to the API.
	RecordOnly bool `json:"record_only,omitempty"`
}

// effect is what the plan does to the live object.
func (p Planned) effect() tfcli.Action {
	if p.RecordOnly {
		return tfcli.NoOp
	}
	return p.Action
}

// Verdict says what runshim does to a resource's plan.
type Verdict string

// The verdicts.
const (
	Gone      Verdict = "gone"      // no change is left
	Smaller   Verdict = "smaller"   // fewer changes, or an update in place of a replacement
	Same      Verdict = "same"      // the same action on the same attributes
	Different Verdict = "different" // anything else
)

// Total counts resources.
type Total struct {
	Upstream   int `json:"upstream"` // that change with upstream alone
	Runshim    int `json:"runshim"`  // that change through runshim
	Gone       int `json:"gone"`
	Smaller    int `json:"smaller"`
	Same       int `json:"same"`
	Different  int `json:"different"`
	RecordOnly int `json:"record_only,omitempty"`

	// saving counts those of Same whose only update saves the record.
	saving int
}

func newReport(alone, wrapped plan, known tfcli.Schemas) *Report {
	pairs := map[string][2]tfcli.ResourceChange{}
	for side, p := range []plan{alone, wrapped} {
		for _, change := range p.Changes {
			address := change.Address
			if change.Deposed != "" {
				address += " (deposed " + change.Deposed + ")"
			}
			if pair := pairs[address]; change.Action() != tfcli.NoOp {
				pair[side] = change
				pairs[address] = pair
			}
		}
	}
	rules, warnings := wrapped.notices()
	slices.SortStableFunc(warnings, func(a, b Warning) int { return cmp.Compare(a.Address, b.Address) })
	report := &Report{Resources: []Resource{}, Warnings: warnings}
	for _, address := range slices.Sorted(maps.Keys(pairs)) {
		resource := newResource(address, pairs[address][0], pairs[address][1], known)
		resource.Rules = job.OrEmpty(slices.Compact(slices.Sorted(slices.Values(rules[address]))))
		report.Resources = append(report.Resources, resource)
	}
	report.Total.add(report.Resources...)
	return report
}

func newResource(address string, alone, wrapped tfcli.ResourceChange, known tfcli.Schemas) Resource {
	before, after := count(alone, known), count(wrapped, known)
	// To have the state saved, runshim marks the object's version as unknown, and nothing else.
	recordOnly := slices.Contains(normalize.Types(), wrapped.Type) && after.total() == 1 && after["etag"]+after["metadata.resource_version"] == 1
	if recordOnly {
		after = nil
	}
	r := Resource{
		Address:  address,
		Upstream: Planned{Action: alone.Action(), Changes: before.total()},
		Runshim:  Planned{wrapped.Action(), after.total(), recordOnly},
		Verdict:  Different,
		Vanished: []string{},
	}
	if r.Runshim.Action == tfcli.NoOp || r.Runshim.Action == tfcli.Update {
		r.Vanished = append(r.Vanished, before.beyond(after)...)
	}
	switch {
	case r.Upstream.Action == r.Runshim.effect() && maps.Equal(before, after):
		r.Verdict = Same
	case r.Runshim.effect() == tfcli.NoOp:
		r.Verdict = Gone
	case r.Runshim.Action == tfcli.Update && (r.Upstream.Action == tfcli.Replace || r.Runshim.Changes < r.Upstream.Changes):
		r.Verdict = Smaller
	}
	return r
}

func (t *Total) add(resources ...Resource) {
	byVerdict := map[Verdict]*int{Gone: &t.Gone, Smaller: &t.Smaller, Same: &t.Same, Different: &t.Different}
	for _, r := range resources {
		*byVerdict[r.Verdict]++
		if r.Upstream.Action != tfcli.NoOp {
			t.Upstream++
		}
		if r.Runshim.effect() != tfcli.NoOp {
			t.Runshim++
		}
		if r.Runshim.RecordOnly {
			t.RecordOnly++
		}
		if r.onlySavesRecord() {
			t.saving++
		}
	}
}

// onlySavesRecord reports whether upstream has nothing to do, and runshim only its record to save.
func (r Resource) onlySavesRecord() bool { return r.Verdict == Same && r.Runshim.RecordOnly }
