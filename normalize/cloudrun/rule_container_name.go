package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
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

// generatedName returns the name of the container at a path in a state, if a
// deploy could have generated it.
func generatedName(c Change, state *value.Value, at value.Path) string {
	name, image := state.At(at).Name(), at.To("image")
	if isGeneratedName(name, state.At(image).Text()) || isGeneratedName(name, c.Config.At(image).Text()) {
		return name
	}
	return ""
}

func planContainerNames(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Containers() {
		switch name := at.To("name"); {
		case !c.Next.At(name).IsEmpty():
		case c.twinIsOpen(at):
			edits = append(edits, c.postpone(name))
		case !c.omits(name):
		case generatedName(c, c.State, at) != "":
			edits = append(edits, c.keep(name))
		case !c.Config.At(at.To("image")).IsKnown() && numbered.MatchString(c.State.At(name).Text()):
			edits = append(edits, c.postpone(name))
		}
	}
	return c.asMarks(edits)
}

// applyContainerNames sends a generated name only where the next plan will
// still know it for one, and no other container is configured with it.
func applyContainerNames(c Change) []Edit {
	var edits []Edit
	for _, at := range c.Containers() {
		planned, declared, path := c.Next.At(at).Name(), c.Config.At(at), at.To("name")
		if declared == nil || !c.omits(path) || c.Decisions.Owner(path) == merge.Theirs || planned != "" && planned != generatedName(c, c.State, at) {
			continue
		}
		name := generatedName(c, c.Live, at)
		fits := isGeneratedName(name, c.Next.At(at.To("image")).Text()) || isGeneratedName(name, declared.Get("image").Text())
		taken := slices.ContainsFunc(c.Shape.ContainersOf(c.Config).Parts(), func(other *value.Value) bool { return other.Name() == name })
		switch {
		case fits && !taken:
			edits = append(edits, c.keep(path))
		case planned != "":
			edits = append(edits, remove(path))
		}
	}
	return c.asMarks(edits)
}
