package ignorechanges

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// refused returns the first path in a block at which Terraform refuses the plan
// of a resource that is not built on the legacy SDK. Terraform holds such a plan
// to the configuration that it sent, and knows nothing of the lists.
func (s Schema) refused(at cty.Path, prior, config, planned cty.Value) (cty.Path, bool) {
	if planned.RawEquals(config) || !planned.IsKnown() && !config.IsKnown() {
		return nil, false
	}
	if attribute, ok := s.attribute(at); ok {
		stays := planned.RawEquals(prior) && !prior.IsNull() && !config.IsNull()
		chosen := attribute.IsOutput() || attribute.WriteOnly || attribute.Computed && config.IsNull()
		return at, !stays && !chosen
	}
	ty := planned.Type()
	switch {
	case !config.IsKnown() || !planned.IsKnown() || config.IsNull() || planned.IsNull():
		return at, true
	case ty.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			step := cty.GetAttrStep{Name: name}
			if path, ok := s.refused(at.GetAttr(name), part(prior, step), part(config, step), part(planned, step)); ok {
				return path, true
			}
		}
	case planned.LengthInt() != config.LengthInt():
		return at, true
	case ty.IsListType():
		for i := range planned.LengthInt() {
			step := cty.IndexStep{Key: cty.NumberIntVal(int64(i))}
			if path, ok := s.refused(at.IndexInt(i), part(prior, step), part(config, step), part(planned, step)); ok {
				return path, true
			}
		}
	}
	return nil, false
}

// part returns what a step leads to in a known object, list or map, or else null.
func part(v cty.Value, step cty.PathStep) cty.Value {
	if attr, ok := step.(cty.GetAttrStep); ok {
		if v.IsNull() {
			return cty.NullVal(v.Type().AttributeType(attr.Name))
		}
		return v.GetAttr(attr.Name)
	}
	if key := step.(cty.IndexStep).Key; !v.IsNull() && v.HasIndex(key).True() {
		return v.Index(key)
	}
	return cty.NullVal(v.Type().ElementType())
}
