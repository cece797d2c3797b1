package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
)

// Without returns the rules that do not have one of the names.
func (rules Set) Without(names []string) Set {
	return slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return slices.Contains(names, rule.Name) })
}

// Plan edits the plan of an update with the rules of one phase.
func (rules Set) Plan(phase Phase, d *cloudrun.Draft) {
	for _, rule := range rules {
		if rule.Phase == phase {
			rule.run(rule.Plan, &d.Change, d.Edit)
		}
	}
}

// Create edits the plan of a creation.
func (rules Set) Create(d *cloudrun.Draft) {
	for _, rule := range rules {
		rule.run(rule.Create, &d.Change, d.Edit)
	}
}

// Read edits an object that upstream has read.
func (rules Set) Read(d *cloudrun.Draft) {
	for _, rule := range rules {
		rule.run(rule.Read, &d.Change, d.Edit)
	}
}

// Apply edits an update that is about to be sent.
func (rules Set) Apply(r *cloudrun.Request) {
	for _, rule := range rules {
		rule.run(rule.Apply, &r.Change, r.Edit)
	}
}

// Warnings returns the rules' warnings on the finished plan of an update.
func (rules Set) Warnings(c Change) []cloudrun.Notice {
	var warnings []*cloudrun.Notice
	for _, rule := range rules {
		for _, check := range rule.Warn {
			warnings = append(warnings, check(c))
		}
	}
	return cloudrun.Notices(warnings...)
}

// run takes steps in turn. Edit alters the change, so each step sees the edits before it.
func (r Rule) run(steps []Step, c *Change, edit func(rule string, edits ...Edit)) {
	for _, step := range steps {
		edit(r.Name, step(*c)...)
	}
}
