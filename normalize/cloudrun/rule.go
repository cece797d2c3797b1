package cloudrun

import "runshim/normalize/value"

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

// on narrows a step to the types that pass a test.
func on(applies func(*Shape) bool, step Step) Step {
	return func(c Change) []Edit {
		if !applies(c.Shape) {
			return nil
		}
		return step(c)
	}
}

// A Check returns a warning on a plan, or nil.
type Check func(Change) *Notice

// A Notice is a warning or an error for the user. It holds no value, map key or
// variable's name. Its Summary is the same for every resource, so that Terraform
// folds many into one.
type Notice struct {
	Summary, Detail string
	// At is the attribute whose line Terraform should show, by position. It may be nil.
	At value.Path
}
