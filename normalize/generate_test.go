package normalize

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// words are the values that an attribute is drawn from, by its name or its
// block's and its own. They are few and mostly ones that some rule looks for,
// so that hits and near misses are both common.
var words = map[string][]string{
	"containers.name":       {"", "", "app", "app-1", "proxy"},
	"templates.name":        {"one", "two", "three"},
	"env.name":              {"A", "B", "C", "D1", "D2"},
	"volumes.name":          {"cloudsql", "web", "logs", "tmp"},
	"volume_mounts.name":    {"cloudsql", "web", "logs"},
	"ports.name":            {"", "http1", "h2c"},
	"mount_path":            {"/cloudsql", "/x"},
	"sub_path":              {""},
	"start_execution_token": {""},
	"run_execution_token":   {""},
	"image":                 {"app:1", "app:2", "proxy"},
	"launch_stage":          {"", "ALPHA", "BETA", "GA"},
	"certificate_mode":      {"", "AUTOMATIC", "NONE"},
	"scaling_mode":          {"", "AUTOMATIC", "MANUAL"},
	"size_limit":            {"", "1Gi", "1024Mi", "1G"},
	"timeout":               {"", "300s", "600s", "1s"},
	"ingress":               {"", "INGRESS_TRAFFIC_ALL", "INGRESS_TRAFFIC_INTERNAL_ONLY"},
	"service_account":       {"", "1-compute@developer.gserviceaccount.com", "app@p.iam.gserviceaccount.com"},
	"service_account_name":  {"", "1-compute@developer.gserviceaccount.com", "app@p.iam.gserviceaccount.com"},
}

// keys are the entries that a map is drawn from, by how its name ends.
var keys = map[string]map[string][]string{
	"limits": {"cpu": {"1", "1000m", "2", "2000m"}, "memory": {"512Mi", "256M", "1Gi", "1024Mi", "1G"}},
	"labels": {
		"team": {"a", "b"}, "owned": {"a", "b"}, "commit-sha": {"1", "2"}, "location": {"x"},
		"managed-by": {"us", "github-actions", "google-cloud-deploy"}, "cloud.googleapis.com/location": {"x"},
	},
	"annotations": {
		"owned": {"a", "b"}, "note": {"a", "b"}, "run.googleapis.com/ingress": {"all", "internal"},
		"run.googleapis.com/client-name": {"gcloud"}, "run.googleapis.com/operation-id": {"1", "2"},
		"run.googleapis.com/cloudsql-instances": {"db"}, "run.googleapis.com/iap-enabled": {"true"},
		"autoscaling.knative.dev/maxScale": {"100", "7"}, "autoscaling.knative.dev/minScale": {"1"},
	},
}

var (
	// repeatable are the blocks of which there may be several.
	repeatable = []string{"containers", "templates", "env", "volumes", "volume_mounts", "traffic", "instance_splits"}
	// required blocks are always there, favoured ones mostly, and the others mostly not.
	required = []string{"template", "spec"}
	favoured = append([]string{"metadata", "resources", "scaling", "sandboxes"}, repeatable...)
)

// isFixed reports whether an attribute is one that is never drawn.
func isFixed(block, name string) bool {
	return slices.Contains(outputs, name) || slices.Contains(outputs, block+"."+name) || name == "namespace" ||
		block == "" && slices.Contains([]string{"id", "name", "location", "project", "timeouts"}, name)
}

func chance(t *rapid.T, percent int) bool { return below(t, 100) >= 100-percent }

// below draws evenly. rapid favours small numbers, which would favour one answer.
func below(t *rapid.T, n int) int {
	return int(rapid.Uint64().Draw(t, "") * 0x9E3779B97F4A7C15 >> 32 % uint64(n))
}

// draw returns a value as upstream's Read stores it: zeros, and no nulls.
func draw(t *rapid.T, ty cty.Type, block, name string) cty.Value {
	switch {
	case isFixed(block, name):
		return cty.NullVal(ty)
	case ty == cty.String:
		choices := []string{"", "x", "y"}
		for _, key := range []string{name, block + "." + name} {
			if words[key] != nil {
				choices = words[key]
			}
		}
		return cty.StringVal(choices[below(t, len(choices))])
	case ty == cty.Number:
		return cty.NumberIntVal(rapid.SampledFrom([]int64{0, 0, 1, 7, 80, 100, 300, 8080}).Draw(t, name))
	case ty == cty.Bool:
		return cty.BoolVal(rapid.Bool().Draw(t, name))
	case ty.IsMapType():
		table, out := keys[name], map[string]cty.Value{}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if chance(t, 40) {
				out[key] = cty.StringVal(rapid.SampledFrom(table[key]).Draw(t, key))
			}
		}
		if len(out) == 0 {
			return cty.MapValEmpty(cty.String)
		}
		return cty.MapVal(out)
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for _, attr := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			attrs[attr] = draw(t, ty.AttributeType(attr), name, attr)
		}
		return cty.ObjectVal(attrs)
	}
	var list []cty.Value
	if slices.Contains(required, name) || chance(t, 10) || slices.Contains(favoured, name) && chance(t, 90) {
		list = append(list, draw(t, ty.ElementType(), block, name))
		for slices.Contains(repeatable, name) && len(list) < 3 && chance(t, 50) {
			list = append(list, draw(t, ty.ElementType(), block, name))
		}
	}
	return listOf(ty, list)
}

func drawValue(t *rapid.T, ty cty.Type, block, name string) *value.Value {
	return cloudrun.FromCty(draw(t, value.SetsAsLists(ty), block, name), ty)
}

// rewrite applies f to every attribute inside v that is not fixed, innermost
// first, with the attribute's name and its block's.
func rewrite(v *value.Value, name string, f func(v *value.Value, block, name string) *value.Value) *value.Value {
	return v.Map(func(part *value.Value) *value.Value {
		switch {
		case v.IsBlocks():
			return rewrite(part, name, f)
		case !v.Type().IsObjectType() || isFixed(name, part.Key()):
			return part
		}
		return f(rewrite(part, part.Key(), f), name, part.Key())
	})
}

// distinct drops the entries that repeat a name.
func distinct(resource *value.Value) *value.Value {
	return rewrite(resource, "", func(v *value.Value, _, name string) *value.Value {
		if !slices.Contains(repeatable, name) || !v.Exists() {
			return v
		}
		seen := map[string]bool{"": false}
		return v.WithParts(slices.DeleteFunc(slices.Clone(v.Parts()), func(entry *value.Value) bool {
			repeated := seen[entry.Name()]
			seen[entry.Name()] = entry.Name() != ""
			return repeated
		}))
	})
}

// mutate returns a resource after someone's edits: values changed or left out,
// and entries added, removed and moved.
func mutate(t *rapid.T, resource *value.Value) *value.Value {
	rate := []int{0, 1, 3, 10}[below(t, 4)]
	return distinct(rewrite(resource, "", func(v *value.Value, block, name string) *value.Value {
		switch {
		case slices.Contains(required, name) || name == "metadata":
		case slices.Contains(repeatable, name) && chance(t, 4*rate):
			list := slices.Clone(v.Parts())
			if chance(t, 40) {
				list = append(list, drawValue(t, v.Type().ElementType(), block, name))
			}
			if list = rapid.Permutation(list).Draw(t, name); len(list) > 1 && chance(t, 40) {
				list = list[1:]
			}
			return v.WithParts(list)
		case slices.Contains(repeatable, name):
		case chance(t, rate) || v.Type().IsMapType() && chance(t, 3*rate):
			return drawValue(t, v.Type(), block, name)
		case name != "name" && chance(t, rate):
			return nil
		}
		return v
	}))
}

// asWritten spells most zeros as a configuration does: by leaving them out.
func asWritten(t *rapid.T, resource *value.Value) *value.Value {
	return rewrite(resource, "", func(v *value.Value, _, _ string) *value.Value {
		if v.IsEmpty() && !v.IsBlocks() && chance(t, 90) {
			return cloudrun.FromCty(cty.NullVal(value.SetsAsLists(v.Type())), v.Type())
		}
		return v
	})
}

// keyMaps are the paths of a resource's labels or annotations where the pin splits them.
type keyMaps struct{ Own, Managed, All value.Path }

func (s schema) mapsOf(kind string) keyMaps {
	at := s.shape.Metadata
	return keyMaps{at.To(kind), at.To("terraform_" + kind), at.To("effective_" + kind)}
}

// managedIn is Own where the pin has no Managed, as for annotations.
func (m keyMaps) managedIn(resource *value.Value) value.Path {
	if resource.CanHave(m.Managed) {
		return m.Managed
	}
	return m.Own
}

// asState returns an object as upstream stores it after a write of a configuration:
// where the pin splits labels and annotations, only the written keys are its own.
func (s schema) asState(object, written *value.Value) *value.Value {
	for _, kind := range []string{"labels", "annotations"} {
		if m := s.mapsOf(kind); object.CanHave(m.All) {
			all, own := object.At(m.Own), written.At(m.Own)
			own = own.Map(func(entry *value.Value) *value.Value { return cmp.Or(all.Get(entry.Key()), value.String("")) })
			object = object.With(m.All, all).With(m.Managed, own).With(m.Own, own)
		}
	}
	return object
}

// computed are attributes that upstream plans from the same position in the state
// where the configuration omits them.
var computed = []string{"ports", "resources", "startup_probe", "service_account", "traffic", "launch_stage"}

// upstreamsPlan imitates upstream. Some pins compute more attributes than others.
func (s schema) upstreamsPlan(state, config *value.Value, computes bool) *value.Value {
	var plan func(state, config *value.Value, block string) *value.Value
	plan = func(state, config *value.Value, block string) *value.Value {
		position := -1
		return config.Map(func(part *value.Value) *value.Value {
			position++
			switch name := part.Key(); {
			case config.IsBlocks():
				return plan(state.Step(value.Step{Kind: value.Index, Index: position}), part, block)
			case !config.Type().IsObjectType() || !state.Exists():
				return part
			case isFixed(block, name) && name != "timeouts", computes && slices.Contains(computed, name) && part.IsEmpty():
				return state.Get(name)
			default:
				return plan(state.Get(name), part, name)
			}
		})
	}
	planned := plan(state, config, "")
	for _, kind := range []string{"labels", "annotations"} {
		if m := s.mapsOf(kind); planned.CanHave(m.All) {
			for _, entry := range state.At(m.managedIn(state)).Parts() {
				planned = planned.With(m.All.Key(entry.Key()), nil)
			}
			for _, entry := range config.At(m.Own).Parts() {
				planned = planned.With(m.All.Key(entry.Key()), entry)
			}
			planned = planned.With(m.Managed, config.At(m.Own))
		}
	}
	return planned
}

// obscure makes some configured values unknown, as they are in a first plan.
func (s schema) obscure(t *rapid.T, config, planned *value.Value) (_, _ *value.Value) {
	rate := []int{1, 3, 10}[below(t, 3)]
	var visit func(at value.Path, block string)
	visit = func(at value.Path, block string) {
		v := config.At(at)
		for i, part := range v.Parts() {
			partAt, name := at.Join(v.StepTo(i)), part.Key()
			if v.IsBlocks() {
				partAt, name = at.Join(value.Step{Kind: value.Index, Index: i}), block
			}
			switch {
			case v.IsBlocks():
				visit(partAt, name)
			case isFixed(block, name) && v.Type().IsObjectType():
			case !slices.Contains(required, name) && name != "metadata" && chance(t, rate):
				config, planned = config.With(partAt, value.Unknown()), planned.With(partAt, value.Unknown())
			default:
				visit(partAt, name)
			}
		}
	}
	visit(nil, "")
	for _, kind := range []string{"labels", "annotations"} {
		if m := s.mapsOf(kind); planned.CanHave(m.All) && !config.At(m.Own).IsWhollyKnown() {
			planned = planned.With(m.Managed, value.Unknown()).With(m.All, value.Unknown()).With(m.Own, config.At(m.Own))
		}
	}
	return s.decoded(config), s.decoded(planned)
}

// fields are what the lists of a sample are drawn from.
var fields = strings.Fields("image env.D* traffic scaling order build_config label.owned annotation.owned volume.logs template.containers.args")

// A sample is a resource with its lists, its history and the examples planted in it.
type sample struct {
	Resource
	schema
	history
	// private holds the record of the last write, if there is one.
	private []byte
	planted []planting
}

var plantings = map[string][]planting{}

func drawSample(t *rapid.T) sample {
	s := sample{schema: schemas()[below(t, len(schemas()))]}
	base := s.identified(distinct(drawValue(t, s.ty, "", "")), 0)
	stored := mutate(t, base)
	state := mutate(t, stored)
	read := mutate(t, state)
	s.written = asWritten(t, base)
	s.config = mutate(t, s.written)
	for i, object := range []*value.Value{stored, state, read, nil, nil, mutate(t, read)} {
		if object != nil {
			*s.all()[i+1] = s.asState(s.identified(object, i+1), s.written)
		}
	}
	s.planned = s.upstreamsPlan(s.read, s.config, chance(t, 50))

	var lists []string
	for _, field := range fields {
		if chance(t, 15) {
			lists = append(lists, []string{"allow:", "share:", "ignore:", "enforce:"}[below(t, 10)/3]+field)
		}
	}
	remembered := chance(t, 40)
	for _, p := range s.drawPlantings(t) {
		p.plant(&s.history)
		if p.List != "" {
			lists = append(lists, p.list())
		}
		remembered, s.planted = remembered || p.Stored != "", append(s.planted, p)
	}
	s.decode(s.schema)
	s.Resource = s.resourceWith(strings.Join(lists, ";"))
	if remembered {
		s.private = s.recordOf(s.written, s.written, s.stored)
	}
	t.Log(s.schema, lists, "record:", remembered)
	return s
}

// drawPlantings picks a few rules, and for each an example or a near miss.
func (s schema) drawPlantings(t *rapid.T) []planting {
	if plantings[s.String()] == nil {
		plantings[s.String()] = s.plantings()
	}
	var picked []planting
	for _, r := range allRules {
		shows := chance(t, 35)
		candidates := slices.DeleteFunc(slices.Clone(plantings[s.String()]), func(p planting) bool { return p.rule != r.Name || p.Shows != shows })
		if len(candidates) > 0 && chance(t, 30) {
			picked = append(picked, candidates[below(t, len(candidates))])
			t.Log("planted:", r.Name, picked[len(picked)-1].State)
		}
	}
	// One that is planted later may overwrite an earlier one.
	return rapid.Permutation(picked).Draw(t, "order")
}
