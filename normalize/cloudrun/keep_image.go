package cloudrun

import (
	"slices"

	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// An image that was built without a base image, or not built at all, cannot start
// without these. On v1 they are annotations of the template, for all containers.
var (
	imageAttributes  = []string{"base_image_uri", "source_code"}
	imageAnnotations = []string{"run.googleapis.com/base-images", "run.googleapis.com/sources"}
)

// withImage returns the paths of all that goes with the image of a container.
func (c Change) withImage(container value.Path) []value.Path {
	var paths []value.Path
	for _, name := range imageAttributes {
		paths = append(paths, container.To(name))
	}
	if isV1Service(c.Shape) {
		for _, key := range imageAnnotations {
			paths = append(paths, c.Shape.TemplateMetadata.To(annotations).Key(key))
		}
	}
	return slices.DeleteFunc(paths, func(at value.Path) bool { return !c.Next.CanHave(at) })
}

// placesWithImages returns the places that the images among others imply.
func (c Change) placesWithImages(places []merge.Place) []merge.Place {
	var implied []merge.Place
	for _, place := range places {
		if at := value.Path(place.At); len(at) == len(c.Shape.Containers())+2 && at.Last().Name == "image" && at.Parent().Attribute() == "containers" {
			for _, with := range c.withImage(at.Parent()) {
				implied = append(implied, merge.Place{At: fieldpath.Pattern(with), Implied: true})
			}
		}
	}
	return implied
}

// withImages returns the listed paths that go with an image, but for those that the
// user has put on an ignore list themselves.
func (c Change) withImages(d merge.Decisions) []value.Path {
	var paths []value.Path
	for _, container := range c.Containers() {
		paths = append(paths, c.withImage(container)...)
	}
	return slices.DeleteFunc(paths, func(at value.Path) bool {
		claim := d.Claim(at)
		return !claim.Mode.NeedsRecord() && !claim.Implied
	})
}

// imagesOf returns the images that a path goes with.
func (c Change) imagesOf(at value.Path) []value.Path {
	if at.Last().Kind == value.Key {
		return c.InContainers("image")
	}
	return []value.Path{at.Parent().To("image")}
}

// ownerWithImage decides a path that goes with an image. Its live value stays only if the
// table of events says so and the live image stays too.
func (c Change) ownerWithImage(d merge.Decisions, at value.Path) merge.Owner {
	images := c.imagesOf(at)
	anyImage := func(test func(image value.Path) bool) bool { return slices.ContainsFunc(images, test) }
	stays := func(image value.Path) bool {
		return !c.State.At(image).IsEmpty() && (d.Owner(image) == merge.Theirs || value.Same(c.State.At(image), c.Next.At(image)))
	}
	open := func(image value.Path) bool { return !c.State.At(image).IsEmpty() && !c.Config.At(image).IsKnown() }
	// With no record, a declared one that differs is the user's edit unless a deploy has changed the image too.
	mayBeEdit := c.LastWrite.Record() == nil && c.Config.At(at).IsDeclared() && d.Claim(at).Implied
	switch owner := d.Owner(at); {
	case value.Same(c.State.At(at), c.Next.At(at)):
		return merge.Theirs
	case anyImage(func(image value.Path) bool { return c.twinIsOpen(image.Parent()) }):
		return merge.Undecided
	case owner != merge.Theirs:
		return owner
	case anyImage(open) && (mayBeEdit || !anyImage(stays)):
		return merge.Undecided
	case mayBeEdit && !anyImage(func(image value.Path) bool { return !value.Same(c.Config.At(image), c.State.At(image)) }), !anyImage(stays):
		return merge.Ours
	}
	return merge.Theirs
}
