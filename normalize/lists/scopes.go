package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// placesOf returns what fields stand for in this resource, as far as its pin has them.
func placesOf(c cloudrun.Change, fields []merge.Field) []merge.Place {
	var bound []merge.Place
	for _, field := range fields {
		places := c.Shape.Places(field)
		if words, _ := fieldpath.Parse(string(field)); cloudrun.IsPath(field) {
			if pattern, ok := words.Resolve(c.Next.Type()); ok {
				places = append(places, merge.Place{At: pattern})
			}
		}
		for _, place := range places {
			if c.Next.CanHave(value.Path(place.At)) {
				for _, at := range place.At.Bind(c.Config, c.State) {
					bound = append(bound, merge.Place{At: at, Creates: place.Creates})
				}
			}
		}
	}
	return bound
}

// scopesOf returns the lists as they apply to this resource.
func scopesOf(c cloudrun.Change, lists []merge.List) merge.Scopes {
	// Only its own path lists what is no setting, and a list that covered itself could never be changed.
	unlisted := append(c.Shape.LocalPaths(), c.Shape.KeyPaths(cloudrun.Annotations, merge.Annotations()...)...)
	var scopes merge.Scopes
	for _, list := range lists {
		s := merge.Scope{Mode: list.Mode, Places: placesOf(c, list.Fields)}
		for _, place := range placesOf(c, list.Except) {
			s.Except = append(s.Except, place.At)
		}
		for _, at := range unlisted {
			covers := func(place merge.Place) bool { return place.At.Covers(at) }
			names := func(place merge.Place) bool { return cloudrun.IsLocal(value.Path(place.At)) && place.At.Meets(at) }
			if slices.ContainsFunc(s.Places, covers) && !slices.ContainsFunc(s.Places, names) {
				s.Except = append(s.Except, fieldpath.Pattern(at))
			}
		}
		if s.Places = append(s.Places, placesWithImages(c, s.Places)...); len(s.Places) > 0 {
			scopes = append(scopes, s)
		}
	}
	return scopes
}
