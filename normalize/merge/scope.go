package merge

import (
	"slices"

	"runshim/normalize/fieldpath"
	"runshim/normalize/value"
)

// A Scope is a list as it applies to one resource.
type Scope struct {
	Mode   Mode
	Places []Place
	Except []fieldpath.Pattern
}

// A Place is a part of a resource that a field stands for.
type Place struct {
	At fieldpath.Pattern
	// Creates says that what is declared here and is not live is created, whatever the mode.
	Creates bool
	// Implied says that the user did not name this place, which only goes with one that
	// they did. It is decided as under Share, so that their own edits land.
	Implied bool
}

// Scopes are all the lists that apply to one resource.
type Scopes []Scope

// A Claim is what the lists say of a path. Creates and Implied hold if they do for
// each place of that mode which covers the path.
type Claim struct {
	Mode             Mode
	Creates, Implied bool
}

// Claim says which list covers a path, with all that is below it unless Varies says otherwise.
func (scopes Scopes) Claim(at value.Path) Claim {
	var claim Claim
	for _, s := range scopes {
		if s.Mode < claim.Mode || slices.ContainsFunc(s.Except, func(p fieldpath.Pattern) bool { return p.Covers(at) }) {
			continue
		}
		for _, place := range s.Places {
			if place.At.Covers(at) {
				first := claim.Mode < s.Mode
				claim = Claim{s.Mode, place.Creates && len(place.At) == len(at) && (first || claim.Creates), place.Implied && (first || claim.Implied)}
			}
		}
	}
	return claim
}

// Reach reports whether a list of the mode has a place at, above or below a path.
func (scopes Scopes) Reach(mode Mode, at value.Path) bool {
	return slices.ContainsFunc(scopes, func(s Scope) bool { return s.Mode == mode && s.meets(at) })
}

// HandOver reports whether any list leaves something at, above or below a path to others.
func (scopes Scopes) HandOver(at value.Path) bool {
	return slices.ContainsFunc(scopes, func(s Scope) bool { return s.Mode.HandsOver() && s.meets(at) })
}

func (s Scope) meets(at value.Path) bool {
	return slices.ContainsFunc(s.Places, func(place Place) bool { return place.At.Meets(at) })
}

// Varies reports whether something below a path may have another claim than the path.
func (scopes Scopes) Varies(at value.Path) bool {
	mode := scopes.Claim(at).Mode
	below := func(p fieldpath.Pattern) bool { return len(p) > len(at) && p.Meets(at) }
	return slices.ContainsFunc(scopes, func(s Scope) bool {
		return s.Mode > mode && slices.ContainsFunc(s.Places, func(place Place) bool { return below(place.At) }) ||
			s.Mode >= mode && slices.ContainsFunc(s.Except, below)
	})
}

// walk calls visit for each path that a list hands over and that any of the values has.
func (scopes Scopes) walk(layout value.Layout, at value.Path, values []*value.Value, visit func(value.Path)) {
	seen := map[value.Step]bool{}
	for _, v := range values {
		for i, part := range v.Parts() {
			step := v.StepTo(i)
			if part.IsNull() || seen[step] {
				continue
			}
			seen[step] = true
			partAt := at.Join(step)
			if !scopes.HandOver(partAt) {
				continue
			}
			if scopes.Claim(partAt).Mode.HandsOver() {
				visit(partAt)
			}
			if !layout.IsWhole(partAt, part.Type()) || scopes.Varies(partAt) {
				scopes.walk(layout, partAt, value.StepAll(values, step), visit)
			}
		}
	}
}
