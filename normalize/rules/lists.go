package rules

import (
	"slices"

	"runshim/normalize/keep"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// listRule completes the rule for one kind of list. Package keep does the work.
func listRule(mode owner.Mode, r rule.Rule) rule.Rule {
	merge := []rule.Step{keep.Listed(mode), keep.WithImages(mode), keep.MountsWithVolumes(mode), keep.WithSecrets(mode)}
	r.Name = mode.String()
	r.Apply = append([]rule.Step{keep.UpToDate(mode)}, merge...)
	r.Plan = slices.Concat(merge, []rule.Step{keep.Order(mode), keep.EmptyAnnotation(mode)})
	return r
}
