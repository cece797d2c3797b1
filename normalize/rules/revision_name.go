package rules

import (
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

var revisionName = rule.Rule{
	Name:    "revision-name",
	Summary: "The revision name that a deploy left, and the 409 for sending it again",
	Doc: "A revision name that the configuration does not set never shows in a plan. Cloud Run takes a name for one " +
		"template only, and a deploy may have set fields that your pin cannot send back. So an update never sends a " +
		"name that it only inherited, also under a list or a module's own `ignore_changes`, and the server names the " +
		"new revision. With `autogenerate_revision_name`, upstream's naming is left alone.\n\n" +
		"Still shows: a difference from a configured name.",
	Plan:  []rule.Step{on(hasRevision, func(c rule.Change) []rule.Edit { return c.KeepOmitted(c.Shape.Revision) })},
	Apply: []rule.Step{on(hasRevision, dropInheritedRevision)},
	Examples: []rule.Example{
		{In: rule.TemplateMetadata, State: `revision = "a-1"`},
		{In: rule.TemplateMetadata, Where: isV1Service, State: `name = "a-1"`},
		{In: rule.TemplateMetadata, State: `revision = "a-1"`, Config: `revision = "a-2"`, Shows: true},
	},
}

func hasRevision(s *model.Shape) bool { return s.Revision != nil }

func dropInheritedRevision(c rule.Change) []rule.Edit {
	at := c.Shape.Revision
	if c.Shape.AutoRevision != nil && !c.Next.At(c.Shape.AutoRevision).IsEmpty() {
		return nil
	}
	name := c.Next.At(at)
	isOthers := c.Owners.Claim(at).Mode >= owner.Share && model.Same(name, c.Live.At(at))
	if name.IsEmpty() || isOthers || name.IsKnown() && !model.Same(name, c.Config.At(at)) {
		return []rule.Edit{rule.Remove(at)}
	}
	return nil
}
