package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

var emptyValues = Rule{
	Name:    "empty-values",
	Summary: "Empty against null, which shows untouched variables as removed and re-added",
	Doc: "State holds `value = \"\"` for a secret-backed variable and the plan holds `null`, so adding one " +
		"`env` block shows every secret as removed and re-added, and beside a value known only at apply the run can " +
		"end in \"inconsistent final plan\". Wherever both sides are empty (`null`, `\"\"`, `0`, `false`, an empty " +
		"list or map), the plan takes the state's spelling. A `scaling` or `binary_authorization` block of zeros is the " +
		"same as none, since the server may leave it out, and so is the empty `timeouts` block that an import stores.\n\n" +
		"Still shows: any value that becomes empty or stops being so, such as `cpu_idle = true -> null`.",
	Phase: Last,
	Plan:  []Step{planEmptyLists, planBlankBlocks, func(c Change) []Edit { return respellings(nil, c.State, c.Next) }},
	Examples: []Example{
		{In: Container, State: `env = { name = "S", value = "" }`, Config: `env = [{ name = "S" }, { name = "A", value = "a" }]`,
			Want: `env = [{ name = "S", value = "" }, { name = "A", value = "a" }]`},
		{In: Spec, State: `scaling = []`, Config: `scaling = { min_instance_count = 0 }`},
		{State: `timeouts = {}`, Config: `timeouts = null`},
		{In: Spec, State: `scaling = []`, Config: `scaling = { min_instance_count = 1 }`, Shows: true},
		{In: Container, State: `resources = { cpu_idle = true }`, Config: `resources = {}`, Shows: true},
		{In: Container, State: `resources = []`, Config: `resources = { cpu_idle = false }`, Shows: true},
		{In: TemplateMetadata, State: `labels = { a = "" }`, Config: `labels = {}`, Shows: true},
	},
}

// planEmptyLists plans an empty runshim annotation as none. Upstream does not send an
// empty value, and so would plan to set it for ever.
func planEmptyLists(c Change) []Edit {
	var edits []Edit
	m := c.ResourceKeys(cloudrun.Annotations)
	for _, key := range merge.Annotations() {
		if planned := c.Next.At(m.Own).Get(key); !planned.Exists() || planned.Text() != "" {
			continue
		}
		for _, in := range m.Paths() {
			if at := in.Key(key); c.State.At(at).IsEmpty() {
				edits = append(edits, c.Keep(at))
			} else {
				edits = append(edits, cloudrun.Remove(at))
			}
		}
	}
	return edits
}

// planBlankBlocks is for the blocks that mean nothing by being there. Most do:
// an empty resources block, for one, turns cpu_idle off.
func planBlankBlocks(c Change) []Edit {
	var edits []Edit
	if at := value.To("timeouts"); c.State.At(at).IsBlank() && c.Next.At(at).IsNull() {
		edits = append(edits, c.Keep(at))
	}
	for _, at := range append(slices.Clip(c.Shape.Scaling), value.To("binary_authorization")) {
		declared := c.Config.At(at.To("0"))
		isSet := func(attr *value.Value) bool { return attr.IsKnown() && !attr.IsEmpty() }
		switch {
		case !c.State.At(at).IsEmpty() || !declared.Exists() || c.Next.At(at).Len() != 1 || slices.ContainsFunc(c.Next.At(at.To("0")).Parts(), isSet):
		case declared.IsBlank():
			edits = append(edits, cloudrun.Unsent(c.Keep(at))...)
		case !declared.IsWhollyKnown():
			edits = append(edits, c.Postpone(at))
		}
	}
	return edits
}

// fewBlocks is the length above which a list gets one edit and not one for each
// entry: every edit copies the list.
const fewBlocks = 10

// respellings returns one edit for each attribute that respell changes.
func respellings(at value.Path, state, next *value.Value) []Edit {
	isSmallList := next.Type().IsListType() && next.Len() <= fewBlocks
	if state == next || !state.Exists() || next.Len() == 0 || !next.Type().IsObjectType() && !isSmallList {
		if respelt := respell(state, next); respelt != next {
			return []Edit{cloudrun.Put(at, respelt)}
		}
		return nil
	}
	var edits []Edit
	for i, part := range next.Parts() {
		step := next.StepTo(i)
		if isSmallList {
			step = value.Step{Kind: value.Index, Index: i}
		}
		edits = append(edits, respellings(at.Join(step), state.Step(step), part)...)
	}
	return edits
}

// respell returns next with the state's spelling wherever both are empty. It works
// field by field, also in an entry that changes, so that the answer does not
// depend on values that are still unknown.
func respell(state, next *value.Value) *value.Value {
	switch {
	case state == nil || state == next:
	case state.IsEmpty() && next.IsEmpty():
		// A planned zero stays: null would bring upstream's default back.
		if !value.Identical(state, next) && (!next.Type().IsPrimitiveType() || !state.IsNull()) {
			return state
		}
	case !state.Exists() || !next.Exists():
	case next.Type().IsObjectType():
		return next.Map(func(attr *value.Value) *value.Value { return respell(state.Get(attr.Key()), attr) })
	case next.IsBlocks():
		return respellEntries(state, next)
	}
	return next
}

// respellEntries pairs a list's entries by position and a set's by key.
func respellEntries(state, next *value.Value) *value.Value {
	isSet, position := next.Type().IsSetType(), -1
	var twins []int
	if isSet {
		twins = value.Pair(state.Parts(), next.Parts(), value.Same, value.Any)
	}
	return next.Map(func(entry *value.Value) *value.Value {
		position++
		twin := position
		if isSet {
			twin = twins[position]
		}
		switch {
		case twin != value.Unpaired && twin < state.Len():
			return respell(state.Parts()[twin], entry)
		case isSet && state.Len() > 0 && value.IsUnknownKey(entry.Key()):
			return nullsUnknown(entry)
		}
		return entry
	})
}

// nullsUnknown leaves the spelling open in an entry whose twin is not known yet.
func nullsUnknown(v *value.Value) *value.Value {
	if v.IsNull() {
		return value.Unknown()
	}
	return v.Map(nullsUnknown)
}
