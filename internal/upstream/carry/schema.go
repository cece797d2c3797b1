package carry

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// apiSchema returns a resource's schema, laid out as its JSON is. Only v1 differs:
// upstream lifts the template and the traffic out of spec.
func apiSchema(resource cty.Type) cty.Type {
	if !resource.HasAttribute("metadata") {
		return resource
	}
	return cty.Object(map[string]cty.Type{"metadata": resource.AttributeType("metadata"), "spec": resource})
}

// attributeType returns the type of the attribute that a block has for a JSON field, or
// cty.NilType. For a list of blocks it returns the type of one block, since upstream
// makes a list of a single JSON object too.
//
// Names are compared without case and underscores, so it does not matter where upstream
// splits an acronym.
func attributeType(block cty.Type, field string) cty.Type {
	for name, ty := range block.AttributeTypes() {
		if !strings.EqualFold(strings.ReplaceAll(name, "_", ""), strings.ReplaceAll(field, "_", "")) {
			continue
		}
		if (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType() {
			return ty.ElementType()
		}
		return ty
	}
	return cty.NilType
}

// isKnown reports whether the pin has an attribute for the place.
func (at place) isKnown() bool { return at.schema != cty.NilType }
