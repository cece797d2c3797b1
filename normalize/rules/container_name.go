package rules

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

var containerName = rule.Rule{
	Name:    "container-name",
	Summary: "A container name that a deploy generated, such as app-1",
	Doc: "A container with no configured name keeps one that a deploy generated: the base name of its live or " +
		"configured image, a dash and digits. The console's `placeholder-1` counts too. An update to an image of " +
		"another base name drops it.\n\n" +
		"Still shows: the removal of any other name.",
	Plan:  []rule.Step{planContainerNames},
	Apply: []rule.Step{applyContainerNames},
	Examples: []rule.Example{
		{In: rule.Container, State: `image = "r.example:443/x/app:v1@sha256:0", name = "app-1"`, Config: `image = "r.example:443/x/app:v1@sha256:0"`},
		{In: rule.Container, State: `image = "app", name = "placeholder-1"`, Config: `image = "app"`},
		{In: rule.Container, State: `image = "app", name = "web-1"`, Config: `image = "app"`, Shows: true},
		{In: rule.Container, State: `image = "app", name = "app"`, Config: `image = "app"`, Shows: true},
	},
}

// generatedName returns the name of the container at a path in a state, if a
// deploy could have generated it.
func generatedName(c rule.Change, state *model.Value, at model.Path) string {
	name, image := state.At(at).Name(), at.To("image")
	if model.IsGeneratedName(name, state.At(image).Text()) || model.IsGeneratedName(name, c.Config.At(image).Text()) {
		return name
	}
	return ""
}

func planContainerNames(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	for _, at := range c.Containers() {
		switch name := at.To("name"); {
		case !c.Next.At(name).IsEmpty():
		case c.Undecided(at):
			edits = append(edits, c.Postpone(name))
		case !c.Omits(name):
		case generatedName(c, c.State, at) != "":
			edits = append(edits, c.Keep(name))
		case !c.Config.At(at.To("image")).IsKnown() && model.IsNumbered(c.State.At(name).Text()):
			edits = append(edits, c.Postpone(name))
		}
	}
	return c.Marks(edits)
}

// applyContainerNames sends a generated name only where the next plan will
// still know it for one, and no other container is configured with it.
func applyContainerNames(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	for _, at := range c.Containers() {
		planned, declared, path := c.Next.At(at).Name(), c.Config.At(at), at.To("name")
		if declared == nil || !c.Omits(path) || c.Owners.Claim(path).Mode != owner.Terraform || planned != "" && planned != generatedName(c, c.State, at) {
			continue
		}
		name := generatedName(c, c.Live, at)
		fits := model.IsGeneratedName(name, c.Next.At(at.To("image")).Text()) || model.IsGeneratedName(name, declared.Get("image").Text())
		taken := slices.ContainsFunc(c.Shape.ContainersOf(c.Config).Parts(), func(other *model.Value) bool { return other.Name() == name })
		switch {
		case fits && !taken:
			edits = append(edits, c.Keep(path))
		case planned != "":
			edits = append(edits, rule.Remove(path))
		}
	}
	return c.Marks(edits)
}
