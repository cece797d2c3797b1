package ignorechanges

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A Schema describes one resource type.
type Schema struct {
	Type cty.Type
	// Attributes holds each attribute by its name, after those of the blocks
	// around it and with dots between. What it lacks is a block, or part of an attribute.
	Attributes map[string]Attribute
}

// An Attribute is what the provider's schema says of one.
type Attribute struct{ Optional, Computed, WriteOnly bool }

// IsOutput reports whether only the provider sets the attribute.
func (a Attribute) IsOutput() bool { return a.Computed && !a.Optional }

// nameOf returns the key that Attributes would have for a path.
func nameOf(path cty.Path) string {
	var names []string
	for _, step := range path {
		if attr, ok := step.(cty.GetAttrStep); ok {
			names = append(names, attr.Name)
		}
	}
	return strings.Join(names, ".")
}

// attribute returns the attribute that a path ends in, if it ends in one.
func (s Schema) attribute(path cty.Path) (Attribute, bool) {
	if len(path) == 0 {
		return Attribute{}, false
	}
	if _, named := path[len(path)-1].(cty.GetAttrStep); !named {
		return Attribute{}, false
	}
	found, ok := s.Attributes[nameOf(path)]
	return found, ok
}

func (s Schema) isOutput(path cty.Path) bool {
	attribute, _ := s.attribute(path)
	return attribute.IsOutput()
}

// copies names the outputs into which upstream, from version 5 on, merges a map.
// It sends the last of them to the API in the map's place.
var copies = map[string][]string{
	"labels":          {"terraform_labels", "effective_labels"},
	"resource_labels": {"terraform_labels", "effective_labels"},
	"annotations":     {"effective_annotations"},
}

// copiesOf returns the copies that a block has of one of its attributes.
func copiesOf(block cty.Type, name string) []string {
	return slices.DeleteFunc(slices.Clone(copies[name]), func(output string) bool {
		return !isTextMap(block, name) || !isTextMap(block, output)
	})
}

func isTextMap(block cty.Type, name string) bool {
	return block.HasAttribute(name) && block.AttributeType(name).Equals(cty.Map(cty.String))
}

// labelsAttribute returns the name of the attribute that holds a resource's labels, or "".
func labelsAttribute(resource cty.Type) string {
	for _, name := range []string{"resource_labels", "labels", "user_labels"} {
		if isTextMap(resource, name) {
			return name
		}
	}
	return ""
}

// HasLabels reports whether a list can select resources of a type by their labels.
func HasLabels(resource cty.Type) bool { return labelsAttribute(resource) != "" }

// HasName reports whether a list can select resources of a type by their names.
func HasName(resource cty.Type) bool {
	return resource.HasAttribute("name") && resource.AttributeType("name") == cty.String
}

// describe writes a path as Terraform would. It ends before a map's key, which
// is the user's data and may be secret.
func describe(path cty.Path) string {
	var text strings.Builder
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text.WriteString("." + step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.Number {
				fmt.Fprintf(&text, "[%d]", position(step))
			}
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func position(step cty.IndexStep) int {
	i, _ := step.Key.AsBigFloat().Int64()
	return int(i)
}
