// Package rules holds the rules that remove false diffs, each in a file of its own.
package rules

import "runshim/normalize/cloudrun"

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

	// Phase says when its Plan runs, beside the lists.
	Phase Phase
	// Plan edits upstream's plan of an update, and Create that of a creation.
	Plan, Create []Step
	// Warn looks at the finished plan of an update.
	Warn []Check
	// Read edits the state that upstream read or applied.
	Read []Step
	// Apply edits what is about to be sent in an update. Its State is the live object.
	Apply []Step

	// Examples are the rule's scope. The tests run them as they are, and plant
	// them in random resources, where a rule may alter nothing else.
	Examples []Example
}

// A Phase is a part of a plan's work.
type Phase int

const (
	// AfterLists is for most rules, which so find what others own already in place.
	AfterLists Phase = iota
	// BeforeLists is for those that add, rename or move list entries.
	BeforeLists
	// Always is for those that add a change, and so run even on a plan that has none. It comes before AfterLists.
	Always
	// Last is for those that need every entry in its final position.
	Last
)

// Every rule uses these.
type (
	// A Change is what a rule looks at.
	Change = cloudrun.Change
	// An Edit is what it returns.
	Edit = cloudrun.Edit
)

// A Step returns the edits that a change calls for. It sees the edits of the
// steps before it.
type Step func(Change) []Edit

// on narrows a step to the types that pass a test.
func on(applies func(*cloudrun.Shape) bool, step Step) Step {
	return func(c Change) []Edit {
		if !applies(c.Shape) {
			return nil
		}
		return step(c)
	}
}

// A Check returns a warning on a plan, or nil.
type Check func(Change) *cloudrun.Notice

func isMapping(s *cloudrun.Shape) bool   { return s.Mapping }
func hasTemplate(s *cloudrun.Shape) bool { return s.TemplateMetadata != nil }
func isKnative(s *cloudrun.Shape) bool   { return s.Knative }
func isV1Service(s *cloudrun.Shape) bool { return s.IsV1Service() }
func isV2(s *cloudrun.Shape) bool        { return !s.Knative }
func serves(s *cloudrun.Shape) bool      { return s.Serves }
