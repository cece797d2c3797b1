package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// placesWithImages returns the places that the images among others imply.
func placesWithImages(c cloudrun.Change, places []merge.Place) []merge.Place {
	var implied []merge.Place
	for _, place := range places {
		if at := value.Path(place.At); len(at) == len(c.Shape.Containers())+2 && at.Last().Name == "image" && at.Parent().Attribute() == "containers" {
			for _, with := range c.NeededByImage(at.Parent()) {
				implied = append(implied, merge.Place{At: fieldpath.Pattern(with), Implied: true})
			}
		}
	}
	return implied
}

// ownerWithImage decides a path that goes with an image. Its live value stays only if the
// table of events says so and the live image stays too.
func (d decider) ownerWithImage(at value.Path) merge.Owner {
	images := d.ImagesThatNeed(at)
	anyImage := func(test func(image value.Path) bool) bool { return slices.ContainsFunc(images, test) }
	stays := func(image value.Path) bool {
		return !d.State.At(image).IsEmpty() && (d.decide(image).Owner == merge.Theirs || value.Same(d.State.At(image), d.Next.At(image)))
	}
	open := func(image value.Path) bool { return !d.State.At(image).IsEmpty() && !d.Config.At(image).IsKnown() }
	// With no record, a declared one that differs is the user's edit unless a deploy has changed the image too.
	mayBeEdit := d.LastWrite.Record() == nil && d.Config.At(at).IsDeclared() && d.scopes.Claim(at).Implied
	switch owner := d.evidence.Owner(at, d.scopes.Claim(at)); {
	case value.Same(d.State.At(at), d.Next.At(at)):
		return merge.Theirs
	case anyImage(func(image value.Path) bool { return d.TwinIsOpen(image.Parent()) }):
		return merge.Undecided
	case owner != merge.Theirs:
		return owner
	case anyImage(open) && (mayBeEdit || !anyImage(stays)):
		return merge.Undecided
	case mayBeEdit && !anyImage(func(image value.Path) bool { return !value.Same(d.Config.At(image), d.State.At(image)) }), !anyImage(stays):
		return merge.Ours
	}
	return merge.Theirs
}
