package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
	"runshim/normalize/owner"
)

// A Resource is what the rules know of a resource besides its values.
type Resource struct {
	// Type is one of Types.
	Type string
	// Ignore is the sum of the annotation's list and the file's.
	Ignore   owner.List
	Disabled []string
}

// A Result is a value after the rules. With no Hits it is the value before.
type Result struct {
	Value cty.Value
	Hits  []explain.Hit
}

// Plan removes the false diffs from upstream's plan. Creation and destruction
// pass unchanged, and so does a plan that equals the prior state.
func (r Resource) Plan(prior, config, planned cty.Value) Result {
	if prior.IsNull() || planned.IsNull() {
		return Result{Value: planned}
	}
	result := r.run(r.change(prior, config, planned), planSteps)
	if len(result.Hits) > 0 && equivalent(prior, result.Value) {
		// Upstream's SDK does the same where it finds no change.
		result.Value = prior
	}
	return result
}

// Read returns the fresh object in the prior state's order and spelling. It
// hides no value, since the next update would delete what it hid.
func (r Resource) Read(prior, fresh cty.Value) Result {
	if prior.IsNull() || fresh.IsNull() {
		return Result{Value: fresh}
	}
	return r.run(r.change(prior, absent, fresh), readSteps)
}

func planSteps(r Rule) []step  { return r.plan }
func readSteps(r Rule) []step  { return r.read }
func applySteps(r Rule) []step { return r.apply }

func (r Resource) change(prior, config, next cty.Value) change {
	c := change{shape: shapes[r.Type], prior: prior, config: config, next: next, planTime: prior, live: prior}
	if r.Ignores() {
		c.ignore = r.Ignore
	}
	return c
}

// Ignores reports whether ignore lists count.
func (r Resource) Ignores() bool { return r.enabled(ignoreRule) }

func (r Resource) enabled(rule Rule) bool { return !slices.Contains(r.Disabled, rule.Name) }

func (r Resource) run(c change, phase func(Rule) []step) Result {
	var hits []explain.Hit
	for _, rule := range rules {
		if !r.enabled(rule) {
			continue
		}
		for _, step := range phase(rule) {
			for _, e := range step(c) {
				before := get(c.next, e.at)
				if edited := put(c.next, e, c.prior); !get(edited, e.at).RawEquals(before) {
					c.next = edited
					hits = append(hits, explain.Hit{Rule: rule.Name, Path: describe(e.at)})
				}
			}
		}
	}
	return Result{c.next, hits}
}

// Name returns the Cloud Run name in a state or configuration, if it is known.
func Name(resource cty.Value) string { return text(get(resource, path("name"))) }

// ID returns upstream's identifier of a state, if it has one.
func ID(resource cty.Value) string { return text(get(resource, path("id"))) }
