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
	inputs  map[string]bool
	written func() map[string]bool
}

func newCensor(p tfcli.Plan, written func() map[string]bool) censor {
	c := censor{byObject(p.Changes), byObject(p.Drift), secretsOf(p), map[string]bool{}, written}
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

// field returns a difference with nothing sensitive in it.
func (c censor) field(of object, row normalize.Drift, allValues bool) Field {
	places, unplaced := c.places(of, row)
	// What only others have set and a list keeps has never had a sensitive name.
	ownName := row.IsConfigured || !row.Kept && c.wasSaved(of, row)
	doubtful := unplaced || ownName && slices.ContainsFunc(places, func(p place) bool { return p.in.marksName(p.path) })
	name := withoutNames(row.Field, func(name string) bool {
		return c.secrets.inName(name) || doubtful && !c.inputs[name] && !c.written()[name]
	})
	f := Field{
		Field: name, List: row.List, Kept: row.Kept, IsLive: row.IsLive, IsConfigured: row.IsConfigured,
		Sensitive: unplaced || name != row.Field || c.secrets.inValue(row.Live) || c.secrets.inValue(row.Configured) ||
			slices.ContainsFunc(places, func(p place) bool { return p.in.at(p.path).holdsSensitive() }),
	}
	if (row.Image || allValues) && !f.Sensitive {
		if row.IsLive {
			f.Live = &row.Live
		}
		if row.IsConfigured {
			f.Configured = &row.Configured
		}
	}
	return f
}

// places returns where to look for a difference's marks. It also reports whether
// the plan has no place for the configured value, whose marks are then lost.
func (c censor) places(of object, row normalize.Drift) (places []place, unplaced bool) {
	add := func(in marked, path value.Path) {
		places = append(places, place{in, path}, place{in, asConfigured(path)})
	}
	for _, change := range c.changes[of] {
		live, planned := before(change), after(change)
		if row.IsConfigured {
			add(planned, row.ConfiguredAt)
			unplaced = unplaced || !planned.at(row.ConfiguredAt).hasPlaceFor(row.Configured)
		}
		if row.IsLive {
			unplaced = unplaced || live.isDefaultLabel(row.LiveAt) || planned.isDefaultLabel(row.LiveAt)
			add(live, row.LiveAt)
			add(planned, live.follow(row.LiveAt, planned))
			for _, refresh := range c.refreshes[of] {
				add(before(refresh), live.follow(row.LiveAt, before(refresh)))
			}
		}
	}
	return places, unplaced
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
