package keep

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

// kept returns the settings that upstream would change and the finished plan does not.
func kept(c rule.Change) []model.Path {
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	return slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Upstream), func(at model.Path) bool {
		return !model.Same(state.At(at), next.At(at))
	})
}

// WarnOfIgnoredEdit tells of an edit to a field under ignore.
func WarnOfIgnoredEdit(c rule.Change) rule.Warning {
	if !c.Owners.Has(owner.Ignore) || c.Memory.Record() == nil {
		return rule.Warning{}
	}
	paths := slices.DeleteFunc(kept(c), func(at model.Path) bool {
		return c.Owners.Claim(at).Mode != owner.Ignore || !c.Memory.Edited(at) || !c.Config.At(at).IsWhollyKnown()
	})
	return c.WarnOf(paths, "runshim ignores your edit to %s",
		"You changed the configuration of these fields. The edit has no effect, because they are on an ignore list:",
		"To change a field from Terraform and still keep what others deploy, move it from ignore to share.")
}

// WarnOfNoRecord tells which paths a plan leaves to others because it cannot tell
// their changes from the user's.
func WarnOfNoRecord(c rule.Change) rule.Warning {
	if !c.Owners.Has(owner.Allow) && !c.Owners.Has(owner.Share) || c.Memory.Record() != nil {
		return rule.Warning{}
	}
	paths := slices.DeleteFunc(kept(c), func(at model.Path) bool {
		mode := c.Owners.Claim(at).Mode
		return mode != owner.Allow && mode != owner.Share
	})
	return c.WarnOf(paths, "runshim leaves fields of %s to others",
		"There is no record of Terraform's last write yet, so runshim cannot tell your edits from a deploy. These keep their live values:",
		"If one of them is an edit of yours, undo it, apply once to save the record, and make it again.")
}

// WarnOfSavingRecord explains an update that only saves the record.
func WarnOfSavingRecord(c rule.Change) rule.Warning {
	if !OnlySavesRecord(c.Change) {
		return rule.Warning{}
	}
	return rule.Warning{
		Summary: "runshim only saves its record of %s",
		Detail: "This update writes nothing to Cloud Run. It saves a record of the configuration in Terraform's state, " +
			"which allow and share lists need to tell your edits from a deploy.",
	}
}

// WarnOfLostList tells of a plan that undoes someone else's change to a field that
// was on a list at the last apply.
func WarnOfLostList(c rule.Change) rule.Warning {
	r := c.Memory.Record()
	if r == nil || len(r.Lists) == 0 || c.Next == c.State {
		return rule.Warning{}
	}
	return c.WarnOf(undone(c, r), "runshim no longer finds a list for %s",
		"This plan undoes changes that others made to these fields, which were on an allow, share or ignore list:",
		"If you did not remove the list on purpose, do not apply. Check that .runshim.hcl is committed and present "+
			"where this plan runs, and that the resource's runshim annotations are still there.")
}

func undone(c rule.Change, r *record.Record) []model.Path {
	j := judgeOf(c)
	before := owner.Of(c.Change, slices.DeleteFunc(r.Blocks(), func(b owner.Block) bool { return slices.Contains(c.Disabled, b.Mode.String()) }))
	return slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Next), func(at model.Path) bool {
		claim := before.Claim(at)
		return claim.Mode <= c.Owners.Claim(at).Mode || c.Memory.Edited(at) || !j.next.At(at).IsKnown() || j.decide(at, claim) != asLive
	})
}
