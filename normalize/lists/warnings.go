package lists

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/suggest"
	"runshim/normalize/value"
)

// Warnings returns the warnings about lists on the finished plan of an update.
func (l Selection) Warnings(c cloudrun.Change) []cloudrun.Notice {
	return cloudrun.Notices(warnOfNoRecord(c), warnOfIgnoredEdit(c), l.warnOfLostList(c))
}

// kept returns the settings that upstream would change, and that a list which passes
// a test keeps as they are.
func kept(c cloudrun.Change, by func(merge.Mode) bool) []value.Path {
	if !slices.ContainsFunc(c.Decisions.Scopes, func(s merge.Scope) bool { return by(s.Mode) }) {
		return nil
	}
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	return slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Upstream), func(at value.Path) bool {
		return !by(c.Decisions.Claim(at).Mode) || c.Decisions.Owner(at) != merge.Theirs || !value.Same(state.At(at), next.At(at))
	})
}

func warnOfIgnoredEdit(c cloudrun.Change) *cloudrun.Notice {
	if !c.LastWrite.AnyEditSince() {
		return nil
	}
	paths := slices.DeleteFunc(kept(c, func(mode merge.Mode) bool { return mode == merge.Ignore }), func(at value.Path) bool {
		return !c.LastWrite.EditedSince(at) || !c.Config.At(at).IsWhollyKnown()
	})
	return c.WarnOf(paths, "runshim ignores your edit to this resource",
		"You changed the configuration of these fields. The edit has no effect, because they are on an ignore list:",
		"To change a field from Terraform and still keep what others deploy, move it from ignore to share.")
}

func warnOfNoRecord(c cloudrun.Change) *cloudrun.Notice {
	if c.LastWrite.Record() != nil {
		return nil
	}
	return c.WarnOf(kept(c, merge.Mode.NeedsRecord), "runshim leaves fields of this resource to others",
		"There is no record of Terraform's last write yet, and there are signs of a deploy. So these keep their live values:",
		"If one of them is an edit of yours, undo it, apply once to save the record, and make it again.")
}

// warnOfLostList tells of a plan that undoes someone else's change to a field that
// was on a list at the last apply.
func (l Selection) warnOfLostList(c cloudrun.Change) *cloudrun.Notice {
	if c.LastWrite.Record() == nil || c.Next == c.State {
		return nil
	}
	before, next := decide(c, l.lost(c.LastWrite.Record())), c.Shape.Settings(c.Next)
	paths := slices.DeleteFunc(c.Shape.ChangedSettings(c.State, c.Next), func(at value.Path) bool {
		return before.Owner(at) != merge.Theirs || before.Claim(at).Mode <= c.Decisions.Claim(at).Mode || c.LastWrite.EditedSince(at) || !next.At(at).IsKnown()
	})
	return c.WarnOf(paths, "runshim no longer finds a list for this resource",
		"This plan undoes changes that others made to these fields, which were on an allow, share or ignore list:",
		"If you did not remove the list on purpose, do not apply. Check that the provider's runshim block, or a file that it includes, "+
			"still has it, and that the resource's runshim annotations are still there.")
}

// WarnOfMisplacedList tells of an annotation that was meant as a list and will not count as one.
func WarnOfMisplacedList(c cloudrun.Change) *cloudrun.Notice {
	at := c.Shape.Metadata.To(cloudrun.Annotations)
	warning := func(key, detail string) *cloudrun.Notice {
		if !c.Config.At(at).Get(key).IsNull() {
			return nil
		}
		return &cloudrun.Notice{Summary: "runshim finds no " + strings.TrimPrefix(key, "runshim/") + " list on this resource", Detail: detail}
	}
	for _, key := range merge.Annotations() {
		if c.Shape.TemplateMetadata != nil && c.Config.At(c.Shape.TemplateMetadata.To(cloudrun.Annotations)).Get(key).Exists() {
			return warning(key, fmt.Sprintf("%q has no effect on the template. Move it to %s.", key, c.Config.Describe(at)))
		}
	}
	for _, entry := range c.Config.At(at).Parts() {
		if key, near := suggest.Closest(entry.Key(), merge.Annotations()); near && strings.HasPrefix(strings.ToLower(entry.Key()), "runshim") && key != entry.Key() {
			return warning(key, fmt.Sprintf("A key in %s has no effect. Did you mean %q?", c.Config.Describe(at), key))
		}
	}
	return nil
}
