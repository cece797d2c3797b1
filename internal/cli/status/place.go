package status

import (
	"slices"
	"strings"

	"runshim/normalize"
	"runshim/normalize/value"
)

// A place is where one version of an object has, or would have, a difference.
type place struct {
	in   marked
	path value.Path
}

// places returns where to look for a difference's marks.
func (c censor) places(row normalize.Drift) []place {
	var places []place
	add := func(in marked, path value.Path) {
		places = append(places, place{in, path})
		if origin := asConfigured(path); !origin.Equal(path) {
			places = append(places, place{in, origin})
		}
	}
	for _, plan := range c.plans {
		if row.IsConfigured {
			add(plan.after, row.ConfiguredAt)
		}
		if live := plan.before; row.IsLive {
			add(live, row.LiveAt)
			add(plan.after, live.follow(row.LiveAt, plan.after))
			for _, refresh := range c.refreshes {
				add(refresh.before, live.follow(row.LiveAt, refresh.before))
			}
		}
	}
	return places
}

// isMarked reports whether there is a mark on the value at the place, inside it or around it.
func (p place) isMarked() bool { return holdsTrue(p.in.at(p.path).marks) }

// secrecy says what the marks tell of the value at the place. A mark around it may be there for
// something else: a set has one if any entry is sensitive, and others add to what is configured.
func (p place) secrecy(isConfigured bool) secrecy {
	inSet := slices.ContainsFunc(p.path, func(step value.Step) bool { return step.Kind == value.Entry })
	switch {
	case !p.isMarked():
		return public
	case inSet || !isConfigured && len(p.path) > 0 && p.in.at(p.path.Parent()).isSensitive():
		return maybeSensitive
	}
	return sensitive
}

// marksName reports whether a name or a key on the way to the place may be sensitive.
func (p place) marksName() bool {
	m := p.in
	for _, step := range p.path {
		if m.isSensitive() {
			return true
		}
		m = m.step(step)
		if (step.Kind == value.Index || step.Kind == value.Entry) && m.step(value.Step{Name: "name"}).isSensitive() {
			return true
		}
	}
	return false
}

// isDefaultLabel reports whether the place has one of the provider's default labels.
// Terraform passes no mark from a provider block to a resource.
func (p place) isDefaultLabel() bool {
	if len(p.path) < 2 || asConfigured(p.path).Parent().Last().Name != "labels" {
		return false
	}
	block, key := p.in.at(p.path.Parent().Parent()).value, p.path.Last().Name
	return block.Get("terraform_labels").Map()[key].Exists() && !block.Get("labels").Map()[key].Exists()
}

// asConfigured returns the path of the label or annotation from which upstream
// fills effective_labels and its like. Only that one is marked.
func asConfigured(path value.Path) value.Path {
	path = slices.Clone(path)
	for i, step := range path {
		if step.Kind == value.Attr {
			path[i].Name = strings.TrimPrefix(strings.TrimPrefix(step.Name, "effective_"), "terraform_")
		}
	}
	return path
}
