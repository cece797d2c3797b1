package rules

import (
	"fmt"
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

var revisionName = Rule{
	Name:    "revision-name",
	Summary: "The revision name that a deploy left, and the 409 for sending it again",
	Doc: "A revision name that the configuration does not set never shows in a plan. Cloud Run takes a name for one " +
		"template only, and a deploy may have set fields that your pin cannot send back. So an update never sends a " +
		"name that it only inherited, also under a list or a module's own `ignore_changes`, and the server names the " +
		"new revision. With `autogenerate_revision_name`, upstream's naming is left alone.\n\n" +
		"Still shows: a difference from a configured name, with a warning if that name has been used before.",
	Plan:  []Step{on(hasRevision, planRevisionName)},
	Warn:  []Check{warnOfUsedRevision},
	Apply: []Step{on(hasRevision, dropInheritedRevision)},
	Examples: []Example{
		{In: TemplateMetadata, State: `revision = "a-1"`},
		{In: TemplateMetadata, Where: isV1Service, State: `name = "a-1"`},
		{In: TemplateMetadata, State: `revision = "a-1"`, Config: `revision = "a-2"`, Shows: true},
	},
}

func hasRevision(s *cloudrun.Shape) bool { return s.Revision != nil }

// upstreamNamesRevisions reports whether autogenerate_revision_name is on.
func upstreamNamesRevisions(c Change) bool {
	return c.Shape.AutoRevision != nil && !c.Next.At(c.Shape.AutoRevision).IsEmpty()
}

// planRevisionName counts a name that a list keeps as inherited, even if it is the configured one.
func planRevisionName(c Change) []Edit {
	at := c.Shape.Revision
	if c.Decisions.Owner(at) == merge.Theirs && !c.Next.At(at).IsEmpty() && !upstreamNamesRevisions(c) {
		return []Edit{{At: at, Value: c.Next.At(at), Send: cloudrun.SendNothing}}
	}
	return keepOmitted(c, at)
}

func dropInheritedRevision(c Change) []Edit {
	at := c.Shape.Revision
	if name := c.Next.At(at); !upstreamNamesRevisions(c) && (name.IsEmpty() || name.IsKnown() && !value.Same(name, c.Config.At(at))) {
		return []Edit{cloudrun.Remove(at)}
	}
	return nil
}

// serverNamed matches the end of a name that Cloud Run or gcloud gave a revision.
var serverNamed = regexp.MustCompile(`-\d{5}-[a-z0-9]{3}$`)

// warnOfUsedRevision tells of an update that sends a changed template under a
// configured name that has been used, as one from -generate-config-out has.
func warnOfUsedRevision(c Change) *cloudrun.Notice {
	at := c.Shape.Revision
	name := c.Config.At(at)
	if at == nil || name.IsEmpty() || !value.Same(name, c.Next.At(at)) || c.Decisions.Owner(at) == merge.Theirs {
		return nil
	}
	used := value.Same(name, c.State.At(at)) || c.LastWrite.DeclaredAs(at, name) || serverNamed.MatchString(name.Text())
	if !used || !slices.ContainsFunc(c.Shape.ChangedSettings(c.State, c.Next), func(changed value.Path) bool { return changed[0] == at[0] }) {
		return nil
	}
	warning := c.WarnOf([]value.Path{at}, "runshim: the configured revision name has been used",
		"Cloud Run takes a revision name for one template only, and answers 409 to another. This update sends one again:",
		fmt.Sprintf("Delete the line `%s = ...` from the configuration, so that Cloud Run names each revision. "+
			"-generate-config-out writes that line.", at.Last().Name))
	warning.At = at
	return warning
}
