// Package functions applies the rule unknown-keys to Cloud Run functions.
//
// The legacy SDK says that a map holds an unknown value by a change to the map's
// size. From 5.38 on, upstream suppresses that change in a function's variables, to
// hide the LOG_EXECUTION_ID that the server adds. So it plans the map as known:
// the update is missed, or the apply ends in "inconsistent final plan".
package functions

import "github.com/zclconf/go-cty/cty"

const (
	// Type is the resource type of a function.
	Type = "google_cloudfunctions2_function"
	// Rule is the name that switches this off.
	Rule = "unknown-keys"

	variables = "environment_variables"
)

// PlanUnknownVariables returns the plan with each map of variables unknown whose
// configuration is not wholly known, and the paths of the maps that it changed.
//
// The whole map is unknown, as the SDK plans any other. Not even its keys are
// sure: a value may turn out to be null, and upstream may keep the server's key.
func PlanUnknownVariables(config, planned cty.Value) (mended cty.Value, paths []string) {
	attributes := planned.AsValueMap()
	for _, name := range []string{"build_config", "service_config"} {
		configured, isConfigured := blockWithVariables(config, name)
		block, isPlanned := blockWithVariables(planned, name)
		if !isConfigured || !isPlanned || configured[variables].IsWhollyKnown() || !block[variables].IsKnown() {
			continue
		}
		block[variables] = cty.UnknownVal(block[variables].Type())
		attributes[name] = cty.ListVal([]cty.Value{cty.ObjectVal(block)})
		paths = append(paths, name+"[0]."+variables)
	}
	return cty.ObjectVal(attributes), paths
}

// blockWithVariables returns the attributes of a function's one block of this name.
func blockWithVariables(function cty.Value, name string) (map[string]cty.Value, bool) {
	if !function.Type().HasAttribute(name) {
		return nil, false
	}
	blocks := function.GetAttr(name)
	if !blocks.Type().IsListType() || !blocks.IsKnown() || blocks.IsNull() || blocks.LengthInt() != 1 {
		return nil, false
	}
	block := blocks.Index(cty.Zero)
	if !block.IsKnown() || block.IsNull() || !block.Type().HasAttribute(variables) {
		return nil, false
	}
	return block.AsValueMap(), true
}
