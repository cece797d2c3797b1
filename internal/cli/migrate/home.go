package migrate

import (
	"fmt"
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
)

// A home is one place for lists: a settings file, or a provider configuration.
type home struct {
	// residents have their lists here. A list here reaches the neighbours too.
	residents, neighbours []*resource
	// unread names something that a list here would reach, and that could not be read.
	unread string
	// obstacle says why no list can be added.
	obstacle string
	// unguarded is true if runs there need not go through runshim, so no entry can go.
	unguarded bool
	// write plans the edits that add the lists, for a root module that uses the home.
	write func(root *Root, lists []list)

	agreeing map[merge.Field]agreement
}

// An agreement says which resources of a home have a field ignored.
type agreement struct {
	// types are those whose resources all have it.
	types []string
	all   bool
}

func (h *home) reached() []*resource { return slices.Concat(h.residents, h.neighbours) }

// selector returns the types of a list without names that can hold the field for
// a resource type, which are none if every resource has it ignored.
func (h *home) selector(resourceType string, field merge.Field) (types []string, ok bool) {
	a, known := h.agreeing[field]
	if !known {
		a = h.agreementOn(field)
		if h.agreeing == nil {
			h.agreeing = map[merge.Field]agreement{}
		}
		h.agreeing[field] = a
	}
	if a.all {
		return nil, true
	}
	return a.types, slices.Contains(a.types, resourceType)
}

func (h *home) agreementOn(field merge.Field) agreement {
	if h.unread != "" {
		return agreement{}
	}
	var wanting, differing []string
	for _, r := range h.reached() {
		if r.isIgnoring(field) {
			wanting = appendNew(wanting, r.resourceType())
		} else {
			differing = appendNew(differing, r.resourceType())
		}
	}
	return agreement{slices.DeleteFunc(wanting, func(name string) bool { return slices.Contains(differing, name) }), len(differing) == 0}
}

// isIgnoring reports whether an ignore list with the field would hide nothing
// that the resource's entries or ignore lists do not.
func (r *resource) isIgnoring(field merge.Field) bool {
	if slices.ContainsFunc(r.translations, func(t translation) bool { return t.field == field || t.field == cloudrun.All }) {
		return true
	}
	paths := pathsOf(field, r.resourceType())
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(at fieldpath.Words) bool { return r.listed(merge.Ignore, at) != wholly })
}

var cloudRunName = regexp.MustCompile(`^[a-z0-9.*-]+$`)

// obstacleToListing says why no list in the resource's home can cover the field,
// also for the resource block's next instance, and for no resource that lacks the entry.
func (p *planner) obstacleToListing(r *resource, field merge.Field) string {
	h := p.homes[r]
	if slices.Contains(r.disabled, merge.Ignore.String()) {
		return "the rule `ignore` is disabled, so a list would not count"
	}
	if _, ok := h.selector(r.resourceType(), field); ok || h.obstacle != "" {
		return h.obstacle
	}
	byHand := fmt.Sprintf("list it by hand, under its real name or in a %s annotation", merge.Ignore.Annotation())
	switch {
	case r.ignores("name") || !cloudRunName.MatchString(r.family):
		return "the configured name may not be its name in Cloud Run: " + byHand
	case isPattern(r.family) && h.unread != "":
		return fmt.Sprintf("its name is computed, and %s could not be searched for others that fit %q: run `init` first", h.unread, r.family)
	}
	for _, other := range h.reached() {
		// Names are unique in a place, so whatever the other's turns out to be, it is not this one.
		distinct := other.root == r.root && other.place == r.place && !isPattern(r.family) && isPattern(other.name)
		if other.resourceType() != r.resourceType() || !overlap(r.family, other.name) || distinct || other.isIgnoring(field) {
			continue
		}
		where := ""
		if other.root != r.root {
			where = " in " + p.short(other.root.dir)
		}
		return fmt.Sprintf("a list for the name %q could cover %s%s too: %s", r.family, other.address(), where, byHand)
	}
	return ""
}
