package normalize

import (
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

var containerName = Rule{
	Name:    "container-name",
	Summary: "A container name that a deploy generated, such as app-1",
	Doc: "A container with no configured name keeps one that a deploy generated: the base name of its live or " +
		"configured image, a dash and digits. An update to an image of another base name drops it.\n\n" +
		"Still shows: the removal of any other name.",
	plan:  []step{planContainerNames},
	apply: []step{applyContainerNames},
}

var numbered = regexp.MustCompile(`^(.+)-\d+$`)

// generatedFor reports whether a deploy of the image could have made the name.
func generatedFor(name string, image cty.Value) bool {
	base, _, _ := strings.Cut(text(image), "@")
	base, _, _ = strings.Cut(base[strings.LastIndex(base, "/")+1:], ":")
	parts := numbered.FindStringSubmatch(name)
	return parts != nil && parts[1] == base
}

// keptName returns the name of the container at a path in a state, if the rule
// keeps it.
func (c change) keptName(state cty.Value, at cty.Path) string {
	name, image := nameOf(get(state, at)), at.GetAttr("image")
	if generatedFor(name, get(state, image)) || generatedFor(name, get(c.config, image)) {
		return name
	}
	return ""
}

func planContainerNames(c change) []edit {
	var edits []edit
	for _, at := range c.containerPaths() {
		switch name := at.GetAttr("name"); {
		case !isEmpty(get(c.next, name)):
		case c.keptName(c.prior, at) != "":
			edits = append(edits, c.keep(name))
		case !get(c.config, at.GetAttr("image")).IsKnown() && numbered.MatchString(text(get(c.prior, name))):
			edits = append(edits, c.postpone(name))
		}
	}
	return edits
}

// applyContainerNames sends a generated name only where the next plan will
// still know it for one, and no other container is configured with it.
func applyContainerNames(c change) []edit {
	declared := c.containersOf(c.config)
	if len(declared) != len(c.containerPaths()) {
		return nil
	}
	var edits []edit
	for i, at := range c.containerPaths() {
		planned := nameOf(get(c.next, at))
		if nameOf(declared[i]) != "" || planned != "" && planned != c.keptName(c.planTime, at) {
			continue
		}
		name := c.keptName(c.prior, at)
		fits := generatedFor(name, get(c.next, at.GetAttr("image"))) || generatedFor(name, attr(declared[i], "image"))
		taken := slices.ContainsFunc(declared, func(other cty.Value) bool { return nameOf(other) == name })
		switch {
		case fits && !taken:
			edits = append(edits, edit{at.GetAttr("name"), cty.StringVal(name)})
		case planned != "":
			edits = append(edits, edit{at.GetAttr("name"), absent})
		}
	}
	return edits
}
