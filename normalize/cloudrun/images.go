package cloudrun

import (
	"slices"

	"runshim/normalize/value"
)

// An image that was built without a base image, or not built at all, cannot start
// without these. On v1 they are annotations of the template, for all containers.
var (
	imageAttributes  = []string{"base_image_uri", "source_code"}
	imageAnnotations = []string{"run.googleapis.com/base-images", "run.googleapis.com/sources"}
)

// NeededByImage returns the paths of what the image of a container needs in order to start.
func (c Change) NeededByImage(container value.Path) []value.Path {
	var paths []value.Path
	for _, name := range imageAttributes {
		paths = append(paths, container.To(name))
	}
	if c.Shape.IsV1Service() {
		for _, key := range imageAnnotations {
			paths = append(paths, c.Shape.TemplateMetadata.To(Annotations).Key(key))
		}
	}
	return slices.DeleteFunc(paths, func(at value.Path) bool { return !c.Next.CanHave(at) })
}

// ImagesThatNeed returns the images that a path goes with.
func (c Change) ImagesThatNeed(at value.Path) []value.Path {
	if at.Last().Kind == value.Key {
		return c.InContainers("image")
	}
	return []value.Path{at.Parent().To("image")}
}

// ImagesIn returns the path of each image in a resource.
func (s *Shape) ImagesIn(resource *value.Value) []value.Path {
	return Change{Shape: s, Next: resource}.InContainersAndSandboxes("image")
}

// Images returns the path of each image in Next.
func (c Change) Images() []value.Path { return c.Shape.ImagesIn(c.Next) }

// NeededByImages returns the path of all that any image in Next needs.
func (c Change) NeededByImages() []value.Path {
	var paths []value.Path
	for _, container := range c.Containers() {
		paths = append(paths, c.NeededByImage(container)...)
	}
	return paths
}
