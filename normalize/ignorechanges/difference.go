package ignorechanges

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/value"
)

// A Difference is a place where the provider alone would change the resource.
type Difference struct {
	// Field names the place as a list would.
	Field string
	// Path names it as Terraform would, without a map's key, which may be secret.
	Path string
	// At is the place itself.
	At value.Path
	// Kept says that the lists keep the live value.
	Kept             bool
	Live, Configured cty.Value
}

// Differences compares the resource with the provider's plan from Terraform's own
// request. Finished is what Finish returned.
func (p *Plan) Differences(alone, finished cty.Value) []Difference {
	var all []Difference
	seen := map[string]bool{}
	for _, d := range p.of.schema.differences(nil, "", outcomes{p.Original.Prior, alone, finished}) {
		// A label differs in its copies too.
		if !seen[d.Field] {
			seen[d.Field] = true
			all = append(all, d)
		}
	}
	return all
}

// outcomes are one place of the resource: as it is, as the provider alone would
// leave it, and as the lists do.
type outcomes struct{ live, alone, finished cty.Value }

func (o outcomes) below(step cty.PathStep) outcomes {
	return outcomes{part(o.live, step), part(o.alone, step), part(o.finished, step)}
}

func (s Schema) differences(at cty.Path, field string, o outcomes) []Difference {
	attribute, _ := s.attribute(at)
	if same(o.live, o.alone) || attribute.Computed && !o.alone.IsKnown() {
		return nil
	}
	var found []Difference
	switch ty, known := o.live.Type(), o.alone.IsKnown() && o.finished.IsKnown(); {
	case known && ty.IsObjectType():
		return s.attributeDifferences(at, field, o)
	case known && ty.IsMapType():
		keys := entriesOf(o.live)
		maps.Copy(keys, entriesOf(o.alone))
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			step := cty.IndexStep{Key: cty.StringVal(key)}
			found = append(found, s.differences(at.IndexString(key), fmt.Sprintf("%s[%q]", field, key), o.below(step))...)
		}
	case known && ty.IsListType() && ty.ElementType().IsObjectType() && length(o.live) == length(o.alone):
		for i := range length(o.live) {
			entry := field
			if length(o.live) > 1 {
				entry = fmt.Sprintf("%s[%d]", field, i)
			}
			found = append(found, s.differences(at.IndexInt(i), entry, o.below(cty.IndexStep{Key: cty.NumberIntVal(int64(i))}))...)
		}
	default:
		return []Difference{{field, describe(at), stepsOf(at), same(o.live, o.finished), o.live, o.alone}}
	}
	return found
}

func (s Schema) attributeDifferences(at cty.Path, field string, o outcomes) []Difference {
	var found []Difference
	ty := o.live.Type()
	for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
		if s.isOutput(at.GetAttr(name)) {
			continue
		}
		for _, holder := range append([]string{name}, copiesOf(ty, name)...) {
			below := o.below(cty.GetAttrStep{Name: holder})
			found = append(found, s.differences(at.GetAttr(holder), strings.TrimPrefix(field+"."+name, "."), below)...)
		}
	}
	return found
}

func stepsOf(path cty.Path) value.Path {
	steps := make(value.Path, len(path))
	for i, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			steps[i] = value.Step{Kind: value.Attr, Name: step.Name}
		case cty.IndexStep:
			if step.Key.Type() == cty.String {
				steps[i] = value.Step{Kind: value.Key, Name: step.Key.AsString()}
			} else {
				steps[i] = value.Step{Kind: value.Index, Index: position(step)}
			}
		}
	}
	return steps
}

// same reports whether two values are equal to the legacy SDK, which cannot tell
// null from the zero value.
func same(a, b cty.Value) bool { return a.RawEquals(b) || isZero(a) && isZero(b) }

func isZero(v cty.Value) bool {
	if !v.IsKnown() || v.IsNull() {
		return v.IsKnown()
	}
	if v.Type().IsCollectionType() {
		return v.LengthInt() == 0
	}
	return slices.ContainsFunc([]cty.Value{cty.StringVal(""), cty.Zero, cty.False}, v.RawEquals)
}

func length(list cty.Value) int {
	if list.IsNull() {
		return 0
	}
	return list.LengthInt()
}
