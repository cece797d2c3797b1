package cloudrun

import (
	"slices"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// SavesRecordSummary is the summary of the warning on an update that only saves the record.
const SavesRecordSummary = "runshim only saves its record of this resource"

// Warnings returns the warnings on the finished plan of an update.
func (r *Run) Warnings() []Notice {
	all := []*Notice{r.warnOfNoRecord(), r.warnOfSavingRecord(), r.warnOfIgnoredEdit(), r.warnOfLostList()}
	for _, rule := range r.rules {
		for _, check := range rule.Warn {
			all = append(all, check(r.Change))
		}
	}
	return notices(all...)
}

// notices returns the ones that are not nil.
func notices(all ...*Notice) []Notice {
	var out []Notice
	for _, notice := range all {
		if notice != nil {
			out = append(out, *notice)
		}
	}
	return out
}

// warnOf returns a warning that lists paths between two sentences, each with the
// field that a list would name it by, or nil if there are none.
func (c Change) warnOf(paths []value.Path, summary, before, after string) *Notice {
	if len(paths) == 0 {
		return nil
	}
	var lines []string
	for _, at := range paths {
		// An entry that the plan removes has a position only in the state.
		in := c.Next
		if len(in.ByPosition(at)) < len(at) {
			in = c.State
		}
		line := `  "` + string(c.fieldAt(at, false)) + `"`
		if described := in.Describe(at); !strings.Contains(line, described) {
			line += " (" + described + ")"
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return &Notice{Summary: summary, Detail: before + "\n\n" + strings.Join(lines, "\n") + "\n\n" + after}
}

// kept returns the settings that upstream would change, and that a list which passes
// a test keeps as they are.
func (c Change) kept(by func(merge.Mode) bool) []value.Path {
	if !slices.ContainsFunc(c.Decisions.Scopes, func(s merge.Scope) bool { return by(s.Mode) }) {
		return nil
	}
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	return slices.DeleteFunc(c.Shape.changedSettings(c.State, c.Upstream), func(at value.Path) bool {
		return !by(c.Decisions.Claim(at).Mode) || c.Decisions.Owner(at) != merge.Theirs || !value.Same(state.At(at), next.At(at))
	})
}

func (c Change) warnOfIgnoredEdit() *Notice {
	paths := slices.DeleteFunc(c.kept(func(mode merge.Mode) bool { return mode == merge.Ignore }), func(at value.Path) bool {
		return !c.LastWrite.EditedSince(at) || !c.Config.At(at).IsWhollyKnown()
	})
	return c.warnOf(paths, "runshim ignores your edit to this resource",
		"You changed the configuration of these fields. The edit has no effect, because they are on an ignore list:",
		"To change a field from Terraform and still keep what others deploy, move it from ignore to share.")
}

func (c Change) warnOfNoRecord() *Notice {
	if c.LastWrite.Record() != nil {
		return nil
	}
	return c.warnOf(c.kept(merge.Mode.NeedsRecord), "runshim leaves fields of this resource to others",
		"There is no record of Terraform's last write yet, so runshim cannot tell your edits from a deploy. These keep their live values:",
		"If one of them is an edit of yours, undo it, apply once to save the record, and make it again.")
}

func (c Change) warnOfSavingRecord() *Notice {
	if !c.OnlySavesRecord() {
		return nil
	}
	return &Notice{
		Summary: SavesRecordSummary,
		Detail: "This update writes nothing to Cloud Run. It saves a record of the configuration in Terraform's state, " +
			"which runshim needs to tell your next edit from a deploy.",
	}
}

// warnOfLostList tells of a plan that undoes someone else's change to a field that
// was on a list at the last apply.
func (c Change) warnOfLostList() *Notice {
	if c.LastWrite.Record() == nil || c.Next == c.State {
		return nil
	}
	before, next := c.decide(c.lists.lost(c.LastWrite.Record())), c.Shape.Settings(c.Next)
	paths := slices.DeleteFunc(c.Shape.changedSettings(c.State, c.Next), func(at value.Path) bool {
		return before.Owner(at) != merge.Theirs || before.Claim(at).Mode <= c.Decisions.Claim(at).Mode || c.LastWrite.EditedSince(at) || !next.At(at).IsKnown()
	})
	return c.warnOf(paths, "runshim no longer finds a list for this resource",
		"This plan undoes changes that others made to these fields, which were on an allow, share or ignore list:",
		"If you did not remove the list on purpose, do not apply. Check that the provider's runshim block or .runshim.hcl "+
			"still has it where this plan runs, and that the resource's runshim annotations are still there.")
}
