package normalize

import "github.com/zclconf/go-cty/cty"

var revisionName = Rule{
	Name:    "revision-name",
	Summary: "The revision name that a deploy left, and the 409 for sending it again",
	Doc: "A revision name that the configuration does not set never shows in a plan. A name can be used for one " +
		"template only, so an update that changes the template drops it, also under a module's own `ignore_changes`. " +
		"An update that leaves the template alone sends the live one back as it is, and makes no revision. With " +
		"`autogenerate_revision_name`, upstream's naming is left alone.\n\n" +
		"Still shows: a difference from a configured name. Deleting the name from the configuration takes effect " +
		"with the next change to the template.",
	plan: []step{func(c change) []edit {
		if c.shape.revision == nil {
			return nil
		}
		return c.keepUnconfigured(c.shape.revision)
	}},
	apply: []step{applyRevisionName},
}

// inheritsRevision reports whether the name to be sent, if any, comes from the
// prior state, and not from the configuration or upstream's own naming.
func inheritsRevision(c change) bool {
	if c.shape.revision == nil || c.shape.autoRevision != nil && !isEmpty(get(c.next, c.shape.autoRevision)) {
		return false
	}
	configured := text(get(c.config, c.shape.revision))
	return configured == "" || configured != text(get(c.next, c.shape.revision))
}

// wouldResendRevision reports whether an inherited name is about to be sent with
// a template that seems unchanged.
func wouldResendRevision(c change) bool {
	return inheritsRevision(c) && !isEmpty(get(c.next, c.shape.revision)) && hasTemplateOf(c, c.prior)
}

func applyRevisionName(c change) []edit {
	switch {
	case !inheritsRevision(c):
		return nil
	case !isEmpty(get(c.live, c.shape.revision)) && hasTemplateOf(c, c.live):
		// State may order or spell the template otherwise, and that too would
		// be another template under the same name.
		return []edit{{c.shape.template, get(c.live, c.shape.template)}}
	case !isEmpty(get(c.next, c.shape.revision)):
		return []edit{{c.shape.revision, absent}}
	}
	return nil
}

// hasTemplateOf reports whether next's template means the same as a state's,
// names aside.
func hasTemplateOf(c change, state cty.Value) bool {
	view := change{shape: c.shape, prior: c.next, next: put(state, edit{c.shape.revision, get(c.next, c.shape.revision)}, absent)}
	for _, align := range []step{readVolumeOrder, readEnvOrder, keepQuantities} {
		for _, e := range align(view) {
			view.next = put(view.next, e, absent)
		}
	}
	return equivalent(get(c.next, c.shape.template), get(view.next, c.shape.template))
}
