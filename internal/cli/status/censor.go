package status

import (
	"slices"

	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/value"
)

// A censor decides what of a difference may be shown. Terraform marks positions,
// and a pipeline moves and rotates what is at them. So a value is shown only if
// the configuration, the refreshed state and the saved state all leave it unmarked.
type censor struct {
	// changes and refreshes hold every resource that manages an object.
	changes, refreshes map[object][]tfcli.Change
	secrets            secrets
	// inputs are the texts and keys of the variables that are not sensitive.
	inputs map[string]bool
	source func() source
}

func newCensor(p tfcli.Plan, readSource func() source) censor {
	c := censor{byObject(p.Changes), byObject(p.Drift), secretsOf(p), map[string]bool{}, readSource}
	for name, variable := range p.Variables {
		if !p.Configuration.RootModule.Variables[name].Sensitive {
			addAll(c.inputs, slices.Concat(contentOf(gjson.ParseBytes(variable.Value))))
		}
	}
	return c
}

func byObject(resources []tfcli.ResourceChange) map[object][]tfcli.Change {
	changes := map[object][]tfcli.Change{}
	for _, resource := range resources {
		if resource.Mode == "managed" && resource.Deposed == "" {
			changes[objectOf(resource)] = append(changes[objectOf(resource)], resource.Change)
		}
	}
	return changes
}

// A place is where one of Terraform's values has, or would have, a difference.
type place struct {
	in   marked
	path value.Path
}

// inheritsMark reports whether a collection around the place is marked as a whole. Terraform
// does that to a set if any one of its entries is sensitive.
func (p place) inheritsMark() bool {
	return p.in.at(p.path).isSensitive() && len(p.path) > 0 && p.in.at(p.path.Parent()).isSensitive()
}

// holdsMark reports whether Terraform marks the value at the place, or a part of it.
func (p place) holdsMark() bool { return p.in.at(p.path).holdsSensitive() && !p.inheritsMark() }

// isPublic reports whether a text is written in the configuration, or in an input that is not sensitive.
func (c censor) isPublic(text string) bool { return c.inputs[text] || c.source().words[text] }

// field returns a difference with nothing sensitive in it. What only may be sensitive is
// withheld, but not called so.
func (c censor) field(of object, row normalize.Drift, allValues bool) Field {
	places := c.places(of, row)
	marksLost := c.marksAreLost(of, row) && (!c.secrets.isEmpty() || c.source().mayMark)
	// What only others have set and a list keeps has never had a sensitive name.
	ownName := row.IsConfigured || !row.Kept && c.wasSaved(of, row)
	markedName := ownName && slices.ContainsFunc(places, func(p place) bool { return p.in.marksName(p.path) })
	name := withoutNames(row.Field, func(name string) bool {
		return c.secrets.inName(name) || (marksLost || markedName) && !c.isPublic(name)
	})
	inMarkedWhole := slices.ContainsFunc(places, place.inheritsMark)
	f := Field{
		Field: name, List: row.List, Kept: row.Kept, IsLive: row.IsLive, IsConfigured: row.IsConfigured,
		Sensitive: slices.ContainsFunc(places, place.holdsMark) || inMarkedWhole && row.IsConfigured && !c.isPublic(row.Configured) ||
			markedName && name != row.Field || c.secrets.inValue(row.Live) || c.secrets.inValue(row.Configured) ||
			row.Traffic && c.marksRevisions(of),
		isImage: row.Image,
	}
	isDeploy := row.Image || row.Traffic
	if f.Sensitive || !isDeploy && !allValues {
		return f
	}
	doubtful := inMarkedWhole || name != row.Field || !isDeploy && (marksLost || c.secrets.hasMemberIn(row.Live, row.Configured))
	if row.IsLive && !doubtful {
		f.Live = &row.Live
	}
	if row.IsConfigured && !doubtful && !marksLost {
		f.Configured = &row.Configured
	}
	f.Withheld = doubtful || marksLost && row.IsConfigured
	return f
}

// places returns where to look for a difference's marks.
func (c censor) places(of object, row normalize.Drift) []place {
	var places []place
	add := func(in marked, path value.Path) {
		places = append(places, place{in, path}, place{in, asConfigured(path)})
	}
	for _, change := range c.changes[of] {
		live, planned := before(change), after(change)
		if row.IsConfigured {
			add(planned, row.ConfiguredAt)
		}
		if row.IsLive {
			add(live, row.LiveAt)
			add(planned, live.follow(row.LiveAt, planned))
			for _, refresh := range c.refreshes[of] {
				add(before(refresh), live.follow(row.LiveAt, before(refresh)))
			}
		}
	}
	return places
}

// marksAreLost reports whether the plan would not show it if the configured value were
// sensitive: it has no place for that value, or the value is one of the provider's labels.
// Under ignore_changes the marks are those of the state, so they hold for the state's value only.
func (c censor) marksAreLost(of object, row normalize.Drift) bool {
	isSaved := func(refresh tfcli.Change) bool {
		return before(refresh).at(row.ConfiguredAt).value.Str == row.Configured
	}
	if row.List == normalize.IgnoreChanges && row.IsConfigured && (!row.Image || !slices.ContainsFunc(c.refreshes[of], isSaved)) {
		return true
	}
	return slices.ContainsFunc(c.changes[of], func(change tfcli.Change) bool {
		live, planned := before(change), after(change)
		return row.IsConfigured && !planned.at(row.ConfiguredAt).hasPlaceFor(row.Configured) ||
			row.IsLive && (live.isDefaultLabel(row.LiveAt) || planned.isDefaultLabel(row.LiveAt))
	})
}

// wasSaved reports whether the state had the live thing before the refresh.
func (c censor) wasSaved(of object, row normalize.Drift) bool {
	return !slices.ContainsFunc(c.refreshes[of], func(refresh tfcli.Change) bool {
		saved, live := before(refresh), after(refresh)
		path := live.follow(row.LiveAt, saved)
		for i, step := range path {
			saved, live = saved.step(step), live.step(row.LiveAt[i])
			if !saved.value.Exists() || i == len(path)-1 && saved.name() != live.name() {
				return true
			}
		}
		return false
	})
}
