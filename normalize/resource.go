// Package normalize runs runshim's rules on a Cloud Run resource. It has one
// method for each call that Terraform makes: OnPlan, OnRead and OnApply.
// docs/architecture.md says how its packages fit together.
package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// A Rule removes one kind of false diff.
type Rule = cloudrun.Rule

// allRules is a variable so that tests can put a faulty rule in it.
var allRules = Rules()

// Rules returns every rule, in the order in which they run.
func Rules() []Rule { return cloudrun.Rules() }

// Proxy is the name by which disable switches the proxy for writes off.
const Proxy = "proxy"

// Types returns the resource types that the rules apply to, sorted.
func Types() []string { return cloudrun.Types() }

// A Resource is what the rules know of a resource besides its values. The fields
// are those of cloudrun.Setup, and two more.
type Resource struct {
	Type     string
	Lists    []merge.List
	Disabled []string
	Stops    bool
	Pinned   map[string]cty.Type

	// Ignore holds the fields of one more ignore list.
	Ignore []merge.Field
	// Outputs are the attributes that only the server sets: see cloudrun.ShapeOf.
	Outputs []string
}

func (r Resource) setup() cloudrun.Setup {
	if len(r.Ignore) > 0 {
		r.Lists = append(slices.Clip(r.Lists), merge.List{Mode: merge.Ignore, Fields: r.Ignore})
	}
	return cloudrun.Setup{Type: r.Type, Lists: r.Lists, Disabled: r.Disabled, Stops: r.Stops, Pinned: r.Pinned}
}

// rules returns the rules that are switched on.
func (r Resource) rules() []Rule {
	return slices.DeleteFunc(slices.Clone(allRules), func(rule Rule) bool { return slices.Contains(r.Disabled, rule.Name) })
}

func (r Resource) change(state, config, next *value.Value) cloudrun.Change {
	return cloudrun.Change{Shape: cloudrun.ShapeOf(r.Type, r.Outputs), State: state, Config: config, Next: next}
}

// A Result is a value after the rules. With no Hits it is the value before.
type Result struct {
	Value cty.Value
	Hits  []explain.Hit
}

// Plan is OnPlan for plain values and a resource with no record.
func (r Resource) Plan(prior, config, planned cty.Value) Result {
	return resultOf(r.OnPlan(PlanCall{State: fromCty(prior), Config: fromCty(config), Planned: fromCty(planned)}), planned)
}

// Read is OnRead for plain values and a resource with no record.
func (r Resource) Read(prior, fresh cty.Value) Result {
	return resultOf(r.OnRead(ReadCall{State: fromCty(prior), Fresh: fromCty(fresh)}), fresh)
}

func fromCty(v cty.Value) *value.Value { return cloudrun.FromCty(v, v.Type()) }

func resultOf(out Outcome, upstream cty.Value) Result {
	if out.Value == nil {
		return Result{Value: upstream}
	}
	return Result{out.Value.Cty(upstream.Type()), out.Hits}
}
