package normalize

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"runshim/normalize/owner"
)

// words are the values that an attribute is drawn from, by its name or its
// block's and its own. They are few and mostly ones that some rule looks for,
// so that hits and near misses are both common.
var words = map[string][]string{
	"containers.name":      {"", "", "app", "app-1", "proxy"},
	"env.name":             {"A", "B", "C", "D1", "D2"},
	"volumes.name":         {"cloudsql", "web", "logs", "tmp"},
	"volume_mounts.name":   {"cloudsql", "web", "logs"},
	"ports.name":           {"", "http1", "h2c"},
	"mount_path":           {"/cloudsql", "/x"},
	"sub_path":             {""},
	"image":                {"app:1", "app:2", "proxy"},
	"launch_stage":         {"", "ALPHA", "BETA", "GA"},
	"certificate_mode":     {"", "AUTOMATIC", "NONE"},
	"scaling_mode":         {"", "AUTOMATIC", "MANUAL"},
	"size_limit":           {"", "1Gi", "1024Mi", "1G"},
	"timeout":              {"", "300s", "600s", "1s"},
	"ingress":              {"", "INGRESS_TRAFFIC_ALL", "INGRESS_TRAFFIC_INTERNAL_ONLY"},
	"service_account":      {"", "1-compute@developer.gserviceaccount.com", "app@p.iam.gserviceaccount.com"},
	"service_account_name": {"", "1-compute@developer.gserviceaccount.com", "app@p.iam.gserviceaccount.com"},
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
	repeatable = []string{"containers", "env", "volumes", "volume_mounts", "traffic", "instance_splits"}
	// favoured blocks are mostly there, and the others mostly not.
	favoured = append([]string{"template", "spec", "metadata", "resources", "scaling"}, repeatable...)
)

func chance(t *rapid.T, percent int) bool {
	// rapid favours small numbers, which here would favour one answer.
	return int(rapid.Uint64().Draw(t, "")*0x9E3779B97F4A7C15>>32%100) >= 100-percent
}

// draw returns a value as upstream's Read stores it: zeros, and no nulls.
func draw(t *rapid.T, ty cty.Type, block, name string) cty.Value {
	switch {
	case ty == cty.String:
		choices := []string{"", "x", "y"}
		for _, key := range []string{name, block + "." + name} {
			if words[key] != nil {
				choices = words[key]
			}
		}
		return cty.StringVal(rapid.SampledFrom(choices).Draw(t, name))
	case ty == cty.Number:
		return cty.NumberIntVal(rapid.SampledFrom([]int64{0, 0, 1, 7, 80, 100, 300, 8080}).Draw(t, name))
	case ty == cty.Bool:
		return cty.BoolVal(rapid.Bool().Draw(t, name))
	case ty.IsMapType():
		table, out := keys[name[strings.LastIndex(name, "_")+1:]], map[string]string{}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if chance(t, 40) {
				out[key] = rapid.SampledFrom(table[key]).Draw(t, key)
			}
		}
		return stringMap(out)
	case ty.IsObjectType():
		attrs := map[string]cty.Value{}
		for _, attr := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			attrs[attr] = draw(t, ty.AttributeType(attr), name, attr)
		}
		return cty.ObjectVal(attrs)
	}
	var list []cty.Value
	if chance(t, 10) || slices.Contains(favoured, name) && chance(t, 90) {
		list = append(list, draw(t, ty.ElementType(), block, name))
		for slices.Contains(repeatable, name) && len(list) < 4 && chance(t, 55) {
			list = append(list, draw(t, ty.ElementType(), block, name))
		}
	}
	return collection(ty, distinct(list))
}

// distinct drops the entries that repeat a name.
func distinct(list []cty.Value) []cty.Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(list, func(entry cty.Value) bool {
		name := nameOf(entry)
		defer func() { seen[name] = true }()
		return name != "" && seen[name]
	})
}

// rewrite applies f to every value inside v, innermost first and in a fixed
// order, with the attribute's name and its block's.
func rewrite(v cty.Value, name string, f func(v cty.Value, block, name string) cty.Value) cty.Value {
	switch ty := v.Type(); {
	case !present(v):
	case ty.IsObjectType():
		attrs := v.AsValueMap()
		for _, attr := range slices.Sorted(maps.Keys(attrs)) {
			attrs[attr] = f(rewrite(attrs[attr], attr, f), name, attr)
		}
		return cty.ObjectVal(attrs)
	case ty.IsListType() || ty.IsSetType():
		list := items(v)
		for i := range list {
			list[i] = rewrite(list[i], name, f)
		}
		return collection(ty, list)
	}
	return v
}

// mutate returns what upstream might plan from a prior state: values changed or
// left out, zeros as nulls, and entries added, removed and moved.
func mutate(t *rapid.T, prior cty.Value) cty.Value {
	rate := rapid.SampledFrom([]int{1, 5, 20}).Draw(t, "rate")
	return rewrite(prior, "", func(v cty.Value, block, name string) cty.Value {
		ty := v.Type()
		switch {
		case name == "template" || name == "spec" || name == "timeouts":
			return v
		case slices.Contains(repeatable, name) && chance(t, 30):
			list := items(v)
			if chance(t, 40) {
				list = append(list, draw(t, ty.ElementType(), block, name))
			}
			list = rapid.Permutation(distinct(list)).Draw(t, name)
			if len(list) > 1 && chance(t, 40) {
				list = list[1:]
			}
			return collection(ty, list)
		case slices.Contains(repeatable, name):
			return collection(ty, distinct(items(v)))
		case chance(t, rate) || ty.IsMapType() && chance(t, 20):
			return draw(t, ty, block, name)
		case name != "name" && (chance(t, rate) || isEmpty(v) && chance(t, 30)):
			return as(v, absent)
		}
		return v
	})
}

// obscure makes some values unknown, as they are in a first plan.
func obscure(t *rapid.T, planned cty.Value) cty.Value {
	rate := rapid.SampledFrom([]int{1, 3, 10}).Draw(t, "unknown rate")
	return rewrite(planned, "", func(v cty.Value, _, name string) cty.Value {
		if name != "template" && name != "spec" && chance(t, rate) {
			return cty.UnknownVal(v.Type())
		}
		return v
	})
}

// A sample is the input of one plan.
type sample struct {
	Resource
	prior, planned cty.Value
}

func drawSample(t *rapid.T) sample {
	s := schemas()[rapid.IntRange(0, len(schemas())-1).Draw(t, "schema")]
	t.Log(s)
	r := Resource{Type: s.resource}
	for _, field := range []owner.Field{
		{Kind: owner.Image}, {Kind: owner.Env, Pattern: "D*"}, {Kind: owner.Traffic}, {Kind: owner.Scaling}, {Kind: owner.Order},
		{Kind: owner.BuildConfig}, {Kind: owner.Label, Pattern: "owned"}, {Kind: owner.AnnotationKey, Pattern: "owned"},
	} {
		if chance(t, 25) {
			r.Ignore = append(r.Ignore, field)
		}
	}
	t.Log(r.Ignore)
	prior := draw(t, s.ty, "", "")
	return sample{r, prior, mutate(t, prior)}
}

// plan takes upstream's plan for the configuration too.
func (s sample) plan(planned cty.Value) cty.Value { return s.Plan(s.prior, planned, planned).Value }
