package functions

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func blocks(vars cty.Value) cty.Value {
	return cty.ListVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{variables: vars, "other": cty.True})})
}

func TestOnlyAMapThatIsNotWhollyKnownIsPlannedAsUnknown(t *testing.T) {
	known := blocks(cty.MapVal(map[string]cty.Value{"KEY": cty.StringVal("one")}))
	partly := blocks(cty.MapVal(map[string]cty.Value{"KEY": cty.UnknownVal(cty.String), "MODE": cty.StringVal("two")}))
	unknown, null := blocks(cty.UnknownVal(cty.Map(cty.String))), blocks(cty.NullVal(cty.Map(cty.String)))
	noBlock := cty.ListValEmpty(known.Type().ElementType())
	for name, c := range map[string]struct{ config, planned, want cty.Value }{
		"an unknown value":        {partly, known, unknown},
		"an unknown map":          {unknown, known, unknown},
		"a map that was left out": {partly, null, unknown},
		"a right plan":            {partly, unknown, unknown},
		"a known map":             {known, null, null},
		"a dynamic block":         {cty.UnknownVal(known.Type()), known, known},
		"no configured block":     {noBlock, known, known},
		"no planned block":        {partly, noBlock, noBlock},
	} {
		for block, neighbour := range map[string]string{"build_config": "service_config", "service_config": "build_config"} {
			function := func(v cty.Value) cty.Value { return cty.ObjectVal(map[string]cty.Value{block: v, neighbour: known}) }
			var wantPaths []string
			if !c.want.RawEquals(c.planned) {
				wantPaths = []string{block + "[0].environment_variables"}
			}
			got, paths := PlanUnknownVariables(function(c.config), function(c.planned))
			if !got.RawEquals(function(c.want)) || !slices.Equal(paths, wantPaths) {
				t.Errorf("%s in %s: got %#v at %q", name, block, got, paths)
			}
		}
	}
}
