package fieldpath

import (
	"slices"

	"runshim/normalize/value"
)

// A Pattern is a path in which the key of an entry or of a map may hold *. The
// entry * is any entry of any list.
type Pattern value.Path

// Covers reports whether a path is at or below a place that the pattern names.
func (p Pattern) Covers(at value.Path) bool { return len(p) <= len(at) && p.Meets(at) }

// Meets reports whether a path is at, above or below a place that the pattern names.
// An entry whose key is known only at apply may turn out to have any.
func (p Pattern) Meets(at value.Path) bool {
	for i, want := range p[:min(len(p), len(at))] {
		switch got := at[i]; {
		case want == got, want.Kind == value.Entry && (want.Name == "*" || value.IsUnknownKey(got.Name)):
		case want.Kind != got.Kind || want.Kind == value.Index || want.Kind == value.Attr || !Match(want.Name, got.Name):
			return false
		}
	}
	return true
}

// Bind returns patterns that name by key the entries which this one names by
// position or by their name attribute, in any of the resources. An entry has the
// position that it has in the first resource that holds it.
func (p Pattern) Bind(resources ...*value.Value) []Pattern {
	if len(p) == 0 {
		return []Pattern{{}}
	}
	var bound []Pattern
	add := func(step value.Step) {
		for _, rest := range p[1:].Bind(value.StepAll(resources, step)...) {
			bound = append(bound, append(Pattern{step}, rest...))
		}
	}
	add(p[0])
	if kind := p[0].Kind; kind == value.Attr || kind == value.Key || p[0].Name == "*" && !p[1:].picksEntries() {
		return bound
	}
	for n, list := range resources {
		for i, entry := range list.Parts() {
			step := list.StepTo(i)
			isFirst := !slices.ContainsFunc(resources[:n], func(earlier *value.Value) bool { return earlier.Position(step.Name) >= 0 })
			if step != p[0] && (p[0].Kind == value.Index && p[0].Index == i && isFirst || p[0].Kind == value.Entry && Match(p[0].Name, entry.Name())) {
				add(step)
			}
		}
	}
	return bound
}

// picksEntries reports whether the pattern tells some entries of a list from others.
func (p Pattern) picksEntries() bool {
	return slices.ContainsFunc(p, func(s value.Step) bool { return s.Kind == value.Index || s.Kind == value.Entry && s.Name != "*" })
}
