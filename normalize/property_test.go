package normalize

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"runshim/normalize/owner"
)

// TestMain seeds the properties. Flags override it: see make soak.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// settings flattens a value to what it means: no empty values, and variables,
// volumes and mounts by name.
func settings(v cty.Value) map[string]string {
	out := map[string]string{}
	var walk func(at, name string, v cty.Value)
	walk = func(at, name string, v cty.Value) {
		switch ty := v.Type(); {
		case isEmpty(v):
		case ty == cty.Bool:
			out[at] = "true"
		case ty.IsPrimitiveType():
			out[at] = text(v)
		case ty.IsObjectType() || ty.IsMapType():
			for name, value := range v.AsValueMap() {
				walk(at+"."+name, name, value)
			}
		default:
			for i, entry := range items(v) {
				key := fmt.Sprint(i)
				if name == "env" || name == "volumes" || name == "volume_mounts" {
					key = nameOf(entry)
				}
				walk(at+"."+key, "", entry)
			}
		}
	}
	walk("", "", v)
	return out
}

// A scope is one thing that docs/rules.md or docs/ignore.md lets a plan alter.
// It is written from those pages, and shares no table with the rules.
type scope struct {
	at string
	// field is the entry that must be on the ignore list.
	field owner.Kind
	// kept and planned match the value that stays and the one that upstream planned.
	kept, planned string
}

const (
	omitted   = ""
	anyValue  = ".*"
	onMapping = "mapping:"
)

var scopes = []scope{
	{`.*containers\.\d\.image`, owner.Image, anyValue, anyValue},
	{`.*\.env\.D\d\..*`, owner.Env, anyValue, anyValue},
	{`\.(traffic|instance_splits)\..*`, owner.Traffic, anyValue, anyValue},
	{`.*(\.scaling\.0\..*|/m..Scale)`, owner.Scaling, anyValue, anyValue},
	{`\.build_config\..*`, owner.BuildConfig, anyValue, anyValue},
	{`.*labels\.owned`, owner.Label, anyValue, anyValue},
	{`.*annotations\.owned`, owner.AnnotationKey, anyValue, anyValue},

	{`.*\.cpu`, "", `1|1000m`, `|1|1000m`},
	{`.*\.cpu`, "", `2|2000m`, `2|2000m`},
	{`.*\.(memory|size_limit)`, "", `1Gi|1024Mi`, `1Gi|1024Mi`},
	{`.*limits\.memory`, "", `512Mi|256M`, omitted},
	{`.*(max_instance_count|maxScale)`, "", `100`, omitted},
	{`.*concurrency`, "", `80`, omitted},
	{`\.template\.0\.(timeout|spec\.0\.timeout_seconds)`, "", `300s?`, omitted},
	{`\.template\.0\.template\.0\.timeout`, "", `600s`, omitted},
	{`.*task_count`, "", `1`, omitted},
	{`\.ingress`, "", `INGRESS_TRAFFIC_ALL`, omitted},
	{`.*service_account(_name)?`, "", `1-compute@.*`, omitted},
	{`.*ports\.0\.(name|container_port)`, "", `http1|8080`, omitted},
	{`\.traffic\.0\.(percent|latest_revision)`, "", `100|true`, omitted},
	{`\.scaling\.0\.scaling_mode`, "", `AUTOMATIC|MANUAL`, omitted},
	{`\.scaling\.0\.scaling_mode`, "", omitted, `AUTOMATIC|MANUAL`},
	{`.*volume_mounts\.cloudsql\.(name|mount_path)`, "", `/?cloudsql`, omitted},
	{`\.launch_stage`, "", `GA`, `ALPHA|BETA`},
	{`\.launch_stage`, "", `BETA`, `ALPHA`},
	{`\.(client|client_version|template\.0\.revision)`, "", anyValue, omitted},
	{`.*\.metadata\.0\.(name|namespace|generation|resource_version|self_link|uid)`, "", anyValue, omitted},
	{`.*containers\.\d\.name`, "", `app-1`, omitted},
	{`.*annotations\.run\.googleapis\.com/(client-name|operation-id)`, "", anyValue, omitted},
	{`.*annotations\.run\.googleapis\.com/ingress`, "", `all`, omitted},
	{`.*labels\.(commit-sha|location|cloud\.googleapis\.com/location)`, "", anyValue, omitted},
	{`.*labels\.managed-by`, "", `github-actions|google-cloud-deploy`, omitted},
	{onMapping + `.*(force_override|(terraform|effective)_(labels|annotations)\..*)`, "", anyValue, anyValue},
	{onMapping + `.*certificate_mode`, "", omitted, `AUTOMATIC`},
}

var compiled = map[string]*regexp.Regexp{}

func matches(pattern, s string) bool {
	if compiled[pattern] == nil {
		compiled[pattern] = regexp.MustCompile("^(?:" + pattern + ")$")
	}
	return compiled[pattern].MatchString(s)
}

// mayAlter reports whether a plan may hold kept where upstream planned another value.
func (s sample) mayAlter(at, kept, planned string, prior map[string]string) bool {
	isMapping := strings.HasSuffix(s.Type, "mapping")
	inScope := slices.ContainsFunc(scopes, func(sc scope) bool {
		pattern, mappingOnly := strings.CutPrefix(sc.at, onMapping)
		return (isMapping || !mappingOnly) && (sc.field == "" || s.Ignore.Has(sc.field)) &&
			matches(pattern, at) && matches(sc.kept, kept) && matches(sc.planned, planned)
	})
	if _, key, ok := strings.Cut(at, ".labels."); ok && strings.HasPrefix(at, ".template") && planned == omitted {
		for _, onResource := range []string{".labels.", ".effective_labels.", ".metadata.0.labels.", ".metadata.0.effective_labels."} {
			inScope = inScope || prior[onResource+key] == kept
		}
	}
	if own, ok := strings.CutPrefix(at, ".metadata.0."); ok && isMapping {
		// A mapping's own key that is live as planned, or a server key.
		inScope = inScope || prior[".metadata.0.effective_"+own] == planned || matches(`.*googleapis\.com/(location|operation-id|ingress)`, own) && planned == omitted
	}
	return inScope
}

func TestAChangeOutsideEveryScopeSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		prior, planned, got := settings(s.prior), settings(s.planned), settings(s.plan(s.planned))
		all := maps.Clone(got)
		maps.Copy(all, planned)
		for _, at := range slices.Sorted(maps.Keys(all)) {
			if got[at] != planned[at] && !s.mayAlter(at, got[at], planned[at], prior) {
				t.Fatalf("%s: upstream planned %q and the rules %q; the prior value is %q", at, planned[at], got[at], prior[at])
			}
		}
	})
}

func TestReadHidesNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		fresh, got := settings(s.planned), settings(s.Read(s.prior, s.planned).Value)
		if !maps.EqualFunc(fresh, got, func(a, b string) bool { return a == b || sameQuantity(a, b) }) {
			t.Fatal(gocmp.Diff(fresh, got))
		}
	})
}

func TestRulesAreIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		planned, read := s.plan(s.planned), s.Read(s.prior, s.planned).Value
		for name, pair := range map[string][2]cty.Value{
			"plan":            {planned, s.Plan(s.prior, s.planned, planned).Value},
			"read":            {read, s.Read(s.prior, read).Value},
			"plan of nothing": {s.prior, s.plan(s.prior)},
		} {
			if !pair[0].RawEquals(pair[1]) {
				t.Fatalf("%s:\n%s", name, gocmp.Diff(lines(pair[0]), lines(pair[1])))
			}
		}
	})
}

// incompatibility is Terraform's test of the plan made during apply: whatever
// the first plan knew must stand.
func incompatibility(at string, first, final cty.Value) string {
	switch ty := first.Type(); {
	case !first.IsKnown():
	case first.IsNull() || final.IsNull() || ty.IsPrimitiveType():
		if !first.RawEquals(final) {
			return fmt.Sprintf("%s was %#v, now %#v", at, first, final)
		}
	case ty.IsSetType():
		for _, side := range [][2]cty.Value{{first, final}, {final, first}} {
			for _, a := range items(side[0]) {
				if !slices.ContainsFunc(items(side[1]), func(b cty.Value) bool {
					return incompatibility("", a, b) == "" || incompatibility("", b, a) == ""
				}) {
					return fmt.Sprintf("%s: nothing correlates with %v", at, lines(a))
				}
			}
		}
	case size(first) != size(final):
		return fmt.Sprintf("%s had %d entries, now %d", at, size(first), size(final))
	default:
		for it := first.ElementIterator(); it.Next(); {
			key, value := it.Element()
			other := child(final, cty.IndexStep{Key: key})
			if ty.IsObjectType() {
				other = final.GetAttr(key.AsString())
			}
			if problem := incompatibility(at+"."+text(key), value, other); problem != "" {
				return problem
			}
		}
	}
	return ""
}

func TestAPlanWithUnknownsIsCompatibleWithTheFinalOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		if problem := incompatibility("", s.plan(obscure(t, s.planned)), s.plan(s.planned)); problem != "" {
			t.Fatal(problem)
		}
	})
}

func TestWithoutOrderListsKeepTheConfigurationsOrder(t *testing.T) {
	names := func(list cty.Value) []string {
		var out []string
		for _, entry := range items(list) {
			out = append(out, nameOf(entry))
		}
		return out
	}
	rapid.Check(t, func(t *rapid.T) {
		s := drawSample(t)
		s.Ignore = slices.DeleteFunc(s.Ignore, func(f owner.Field) bool { return f.Kind == owner.Order })
		c, result := s.change(s.prior, s.planned, s.planned), s.plan(s.planned)
		for _, at := range append(c.volumesAndMounts(), c.inContainers("env")...) {
			if !get(s.planned, at).Type().IsListType() {
				continue
			}
			prior, configured, got := names(get(s.prior, at)), names(get(s.planned, at)), names(get(result, at))
			for i, name := range configured {
				// An entry stays at its sensitive mark, or where cloudsql's move had already put it.
				now := slices.Index(got, name)
				if moved := slices.Contains(configured[:i], cloudSQL) && now == i-1 && now == slices.Index(prior, name); now != i && !moved && name != cloudSQL {
					t.Fatalf("%s: configured %v, prior %v, planned %v", describe(at), configured, prior, got)
				}
			}
		}
	})
}
