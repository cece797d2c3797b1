// Package normalize runs runshim's rules on a Cloud Run resource. It has one
// method for each call that Terraform makes: OnPlan, OnRead and OnApply.
// docs/architecture.md says how its packages fit together.
package normalize

import (
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
	"runshim/normalize/rule"
	"runshim/normalize/rules"
)

// A Rule removes one kind of false diff.
type Rule = rule.Rule

// allRules is a variable so that tests can put a faulty rule in it.
var allRules = rules.All()

// Rules returns every rule, in the order in which they run.
func Rules() []Rule { return rules.All() }

// Types returns the resource types that the rules apply to, sorted.
func Types() []string { return model.Types() }

// A Resource is what the rules know of a resource besides its values.
type Resource struct {
	// Type is one of Types.
	Type string
	// Blocks are the lists of the settings files. Those that select the resource count.
	Blocks []owner.Block
	// Ignore is one more ignore list.
	Ignore   owner.List
	Disabled []string

	// Outputs are the attributes that only the server sets: see model.ShapeOf.
	Outputs []string
	// Pinned holds each of Types that the pinned upstream has. An annotation's
	// attribute paths must fit one of them.
	Pinned map[string]cty.Type
}

func (r Resource) typeShape() *model.Shape { return model.ShapeOf(r.Type, r.Outputs) }

// start returns a run of the rules on a change. The record may be nil.
func (r Resource) start(c model.Change, l lists, last *record.Record) *rule.Run {
	c = c.Paired()
	return rule.Start(allRules, rule.Change{
		Change: c, Owners: owner.Of(c, l.blocks), ListsOpen: l.open, Memory: record.Recall(last, c), Disabled: r.Disabled,
	})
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

func fromCty(v cty.Value) *model.Value { return model.FromCty(v, v.Type()) }

func resultOf(out Outcome, upstream cty.Value) Result {
	if out.Value == nil {
		return Result{Value: upstream}
	}
	return Result{out.Value.Cty(upstream.Type()), out.Hits}
}
