package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var containerName = Rule{
	Name:    "container-name",
	Summary: "A container name that a deploy generated, such as app-1",
	Doc: "A container with no configured name keeps one that a deploy generated: the base name of its live or " +
		"configured image, a dash and digits. The console's `placeholder-1` counts too. An update to an image of " +
		"another base name drops it.\n\n" +
		"Still shows: the removal of any other name.",
	Plan:  []Step{planContainerNames},
	Apply: []Step{applyContainerNames},
	Examples: []Example{
		{In: Container, State: `image = "r.example:443/x/app:v1@sha256:0", name = "app-1"`, Config: `image = "r.example:443/x/app:v1@sha256:0"`},
		{In: Container, State: `image = "app", name = "placeholder-1"`, Config: `image = "app"`},
		{In: Container, State: `image = "app", name = "web-1"`, Config: `image = "app"`, Shows: true},
		{In: Container, State: `image = "app", name = "app"`, Config: `image = "app"`, Shows: true},
	},
}

// generatedName returns the name of the container at a path in the state, if a
// deploy could have generated it.
func generatedName(c Change, at value.Path) string {
	name, image := c.State.At(at).Name(), at.To("image")
	if cloudrun.IsGeneratedName(name, c.State.At(image).Text()) || cloudrun.IsGeneratedName(name, c.Config.At(image).Text()) {
		return name
	}
	return ""
}

func planContainerNames(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Containers() {
		switch name := at.To("name"); {
		case !c.Next.At(name).IsEmpty():
		case c.TwinIsOpen(at):
			edits = append(edits, c.Postpone(name))
		case !omits(c, name):
		case generatedName(c, at) != "":
			edits = append(edits, c.Keep(name))
		case !c.Config.At(at.To("image")).IsKnown() && cloudrun.IsNumbered(c.State.At(name).Text()):
			edits = append(edits, c.Postpone(name))
		}
	}
	return asMarks(c, edits)
}

// applyContainerNames sends a generated name only where the next plan will
// still know it for one, and no other container is configured with it.
func applyContainerNames(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Containers() {
		name, declared := generatedName(c, at), c.Config.At(at)
		if name == "" || name != c.Next.At(at).Name() || declared == nil || !omits(c, at.To("name")) {
			continue
		}
		fits := cloudrun.IsGeneratedName(name, c.Next.At(at.To("image")).Text()) || cloudrun.IsGeneratedName(name, declared.Get("image").Text())
		taken := slices.ContainsFunc(c.Shape.ContainersOf(c.Config).Parts(), func(other *value.Value) bool { return other.Name() == name })
		if !fits || taken {
			edits = append(edits, cloudrun.Remove(at.To("name")))
		}
	}
	return edits
}
