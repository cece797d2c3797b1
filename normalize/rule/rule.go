// Package rule is the machinery of the rules: what a rule is, what it may ask,
// and how a list of them runs. The rules themselves are in package rules.
package rule

import (
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
)

// A Rule removes one kind of false diff.
//
// Terraform plans again during apply and demands a compatible answer. So a step
// depends on its Change alone, and one that cannot decide because a value is
// unknown postpones its target.
type Rule struct {
	Name string
	// Summary is one line on what the rule keeps out of a plan.
	Summary string
	// Doc is Markdown on when the rule fires and what still shows.
	Doc string

	// Plan edits upstream's plan of an update, and Create that of a creation.
	Plan, Create []Step
	// Finish edits the plan of an update after every rule's Plan.
	Finish []Step
	// Warn looks at the finished plan of an update.
	Warn []Check
	// Read edits the state that upstream read or applied.
	Read []Step
	// Apply edits what is about to be sent in an update.
	Apply []Step

	// Examples are the rule's scope. The tests run them as they are, and plant
	// them in random resources, where a rule may alter nothing else.
	Examples []Example
}

// A Step returns the edits that a change calls for. It sees the edits of the
// steps before it.
type Step func(Change) []Edit

// A Check returns a warning on a plan, or the zero Warning.
type Check func(Change) Warning

// A Warning holds no value, map key or variable's name.
type Warning struct {
	// Summary has %s where the resource is named.
	Summary string
	Detail  string
}

// A Change is all that a rule knows.
type Change struct {
	model.Change
	// Upstream is Next as it was before any rule.
	Upstream *model.Value
	Owners   owner.Owners
	// ListsOpen says that which lists apply depends on a value known only at apply.
	ListsOpen bool
	Memory    record.Memory
	// Disabled holds the names of the rules that are switched off.
	Disabled []string
}
