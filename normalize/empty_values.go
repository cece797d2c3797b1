package normalize

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var emptyValues = Rule{
	Name:    "empty-values",
	Summary: "Empty against null, which shows untouched variables as removed and re-added",
	Doc: "State holds `value = \"\"` for a secret-backed variable and the plan holds `null`, so adding one " +
		"`env` block shows every secret as removed and re-added, and beside a value known only at apply the run can " +
		"end in \"inconsistent final plan\". Wherever both sides are empty (`null`, `\"\"`, `0`, `false`, an empty " +
		"list or map), the plan takes the state's spelling.\n\n" +
		"Still shows: any value that becomes empty or stops being so, such as `cpu_idle = true -> null`.",
	plan: []step{func(c change) []edit { return respellings(root, c.prior, c.next) }},
}

// respellings returns one edit for each attribute that respell changes.
func respellings(at cty.Path, prior, next cty.Value) []edit {
	var edits []edit
	switch ty := next.Type(); {
	case ty.IsObjectType() && present(prior, next):
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			edits = append(edits, respellings(at.GetAttr(name), prior.GetAttr(name), next.GetAttr(name))...)
		}
	case ty.IsListType() && size(next) > 0 && size(next) <= fewBlocks:
		for i, entry := range items(next) {
			edits = append(edits, respellings(at.IndexInt(i), get(prior, root.IndexInt(i)), entry)...)
		}
	default:
		if value, changed := respell(prior, next); changed {
			edits = []edit{{at, value}}
		}
	}
	return edits
}

// fewBlocks is the length above which a list gets one edit and not one for each
// entry: every edit copies the list.
const fewBlocks = 10

// respell returns next with prior's spelling wherever both are empty. It works
// field by field, also in an entry that changes, so that the answer does not
// depend on values that are still unknown.
func respell(prior, next cty.Value) (cty.Value, bool) {
	switch ty := next.Type(); {
	case prior.Type() == cty.DynamicPseudoType:
		return next, false
	case isEmpty(prior) && isEmpty(next):
		// A planned zero stays: null would bring upstream's default back.
		if prior.RawEquals(next) || ty.IsPrimitiveType() && prior.IsNull() {
			return next, false
		}
		return prior, true
	case !present(prior, next):
		return next, false
	case ty.IsObjectType():
		attrs, changed := next.AsValueMap(), false
		for name, value := range attrs {
			if value, ok := respell(prior.GetAttr(name), value); ok {
				attrs[name], changed = value, true
			}
		}
		if changed {
			return cty.ObjectVal(attrs), true
		}
	case (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType():
		if list, changed := respellEntries(items(prior), items(next), ty.IsSetType()); changed {
			return collection(ty, list), true
		}
	}
	return next, false
}

// respellEntries pairs a list's entries by position and a set's by name.
func respellEntries(prior, next []cty.Value, isSet bool) ([]cty.Value, bool) {
	var twins []int
	if isSet {
		twins = pair(prior, next, equivalent, sameName)
	}
	changed := false
	for i, entry := range next {
		twin := i
		if isSet {
			twin = twins[i]
		}
		switch {
		case twin != unpaired && twin < len(prior):
			if value, ok := respell(prior[twin], entry); ok {
				next[i], changed = value, true
			}
		case isSet && len(prior) > 0 && !attr(entry, "name").IsKnown():
			next[i], changed = nullsUnknown(entry), true
		}
	}
	return next, changed
}

// nullsUnknown leaves the spelling open in an entry whose twin is not known yet.
func nullsUnknown(entry cty.Value) cty.Value {
	out, _ := cty.Transform(entry, func(_ cty.Path, v cty.Value) (cty.Value, error) {
		if v.IsNull() {
			return cty.UnknownVal(v.Type()), nil
		}
		return v, nil
	})
	return out
}
