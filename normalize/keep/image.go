package keep

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// An image that was built without a base image, or not built at all, cannot start
// without these. On v1 they are annotations of the template, for all containers.
var (
	imageAttributes  = []string{"base_image_uri", "source_code"}
	imageAnnotations = []string{"run.googleapis.com/base-images", "run.googleapis.com/sources"}
)

// withImages returns the paths of all that goes with an image.
func (j judge) withImages() []model.Path {
	var paths []model.Path
	for _, name := range imageAttributes {
		paths = append(paths, j.InContainers(name)...)
	}
	if j.Shape.Knative && j.Shape.TemplateMetadata != nil {
		for _, key := range imageAnnotations {
			paths = append(paths, j.Shape.TemplateMetadata.To(model.Annotations).Key(key))
		}
	}
	return slices.DeleteFunc(paths, func(at model.Path) bool { return !j.Next.CanHave(at) })
}

func (j judge) goesWithImage(at model.Path) bool {
	return slices.Contains(imageAnnotations, at.Last().Name) ||
		slices.ContainsFunc(at, func(step model.Step) bool {
			return step.Kind == model.Attr && slices.Contains(imageAttributes, step.Name)
		})
}

// imagesOf returns the images that a path goes with.
func (j judge) imagesOf(at model.Path) []model.Path {
	if at.Last().Kind == model.Key {
		return j.InContainers("image")
	}
	return []model.Path{at[:len(j.Shape.Containers())+1].To("image")}
}

// imageVerdict says whether any image that a path goes with stays the live one.
func (j judge) imageVerdict(at model.Path) verdict {
	result := asPlanned
	for _, image := range j.imagesOf(at) {
		v := j.decide(image, j.Owners.Claim(image))
		switch {
		case j.Undecided(image.Parent()):
			result = undecided
		case !j.isLive(image):
		case v == asLive || model.Same(j.live.At(image), j.next.At(image)):
			return asLive
		case v == undecided || !j.next.At(image).IsKnown():
			result = undecided
		}
	}
	return result
}

// WithImages returns the step that keeps the base image and the source of each
// image that a list of the mode keeps. The user's own edit of one still lands.
func WithImages(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) {
			return nil
		}
		j := judgeOf(c)
		var edits []rule.Edit
		for _, at := range j.withImages() {
			images := j.imagesOf(at)
			listed := slices.ContainsFunc(images, func(image model.Path) bool { return c.Owners.Claim(image).Mode == mode })
			if listed && c.Owners.Claim(at).Mode != owner.Ignore {
				edits = append(edits, j.edits(at, j.withImageVerdict(at, images))...)
			}
		}
		return edits
	}
}

func (j judge) withImageVerdict(at model.Path, images []model.Path) verdict {
	if slices.ContainsFunc(images, func(image model.Path) bool { return j.Undecided(image.Parent()) }) {
		return undecided
	}
	if model.Same(j.live.At(at), j.next.At(at)) {
		return asPlanned
	}
	v := j.decideShared(at)
	// With no record to tell, a declared one that differs is the user's edit
	// unless a deploy has changed the image too.
	if j.Memory.Record() == nil && model.IsDeclared(j.Config.At(at)) {
		if slices.ContainsFunc(images, func(image model.Path) bool { return !j.Config.At(image).IsKnown() }) {
			return undecided
		}
		if !slices.ContainsFunc(images, func(image model.Path) bool { return !model.Same(j.Config.At(image), j.live.At(image)) }) {
			return asPlanned
		}
	}
	if v == asLive {
		return j.imageVerdict(at)
	}
	return v
}
