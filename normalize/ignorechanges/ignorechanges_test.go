package ignorechanges

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize/merge"
)

// acctest/anytype holds plain paths to Terraform's own ignore_changes. These
// tests are of what a list can say and ignore_changes cannot.

const typeName = "google_thing"

var (
	texts  = cty.Map(cty.String)
	schema = Schema{
		Type: cty.Object(map[string]cty.Type{
			"name": cty.String, "size": cty.Number, "zone": cty.String, "etag": cty.String, "key_wo": cty.String,
			"labels": texts, "terraform_labels": texts, "effective_labels": texts,
			"disk": cty.List(cty.Object(map[string]cty.Type{"image": cty.String, "env": texts})),
		}),
		Attributes: map[string]Attribute{
			"name": {}, "size": {Optional: true}, "zone": {Optional: true, Computed: true}, "etag": {Computed: true},
			"labels": {Optional: true}, "terraform_labels": {Computed: true}, "effective_labels": {Computed: true},
			"disk.image": {Optional: true}, "disk.env": {Optional: true}, "key_wo": {Optional: true, WriteOnly: true},
		},
	}
)

// thing reads the attributes of a JSON object, in which "?" is a string that is known only at apply.
func thing(t *testing.T, attributes string) cty.Value {
	t.Helper()
	v, err := ctyjson.Unmarshal([]byte("{"+attributes+"}"), schema.Type)
	if err != nil {
		t.Fatal(err)
	}
	v, _ = cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if part.RawEquals(cty.StringVal("?")) {
			return cty.UnknownVal(cty.String), nil
		}
		return part, nil
	})
	return v
}

func ignoring(fields ...merge.Field) merge.List {
	return merge.List{Mode: merge.Ignore, Types: []string{typeName}, Fields: fields}
}

func except(list merge.List, fields ...merge.Field) merge.List {
	list.Except = fields
	return list
}

func begin(t *testing.T, prior, config string, lists ...merge.List) *Plan {
	t.Helper()
	defaultLabels := thing(t, `"labels": {"team": "web", "stage": "?"}`).GetAttr("labels")
	return New(typeName, schema, lists, defaultLabels).Begin(Request{thing(t, prior), thing(t, config), thing(t, config)})
}

func TestWhatTheProviderIsAsked(t *testing.T) {
	const (
		prior  = `"size": 1, "etag": "e", "disk": [{"image": "theirs", "env": {"R_A": "theirs", "R_B": "theirs", "X": "theirs"}}, {"image": "theirs"}]`
		config = `"size": 2, "disk": [{"image": "ours", "env": {"R_A": "ours", "R_C": "ours", "X": "ours"}}, {"image": "ours"}]`
	)
	untyped := ignoring("*")
	untyped.Types = nil
	for name, c := range map[string]struct {
		lists []merge.List
		want  string
	}{
		"a list without types": {[]merge.List{untyped}, config},
		"everything":           {[]merge.List{ignoring("*")}, strings.Replace(prior, `"etag": "e",`, "", 1)},
		"each block": {[]merge.List{ignoring("disk.image")},
			`"size": 2, "disk": [{"image": "theirs", "env": {"R_A": "ours", "R_C": "ours", "X": "ours"}}, {"image": "theirs"}]`},
		"keys by pattern": {[]merge.List{except(ignoring(`disk.env["R_*"]`), "disk.env.R_A")},
			`"size": 2, "disk": [{"image": "ours", "env": {"R_A": "ours", "R_B": "theirs", "X": "ours"}}, {"image": "ours"}]`},
		"everything but some": {[]merge.List{except(ignoring("*"), "disk[1].image", "disk.env.X")},
			`"size": 1, "disk": [{"image": "theirs", "env": {"R_A": "theirs", "R_B": "theirs", "X": "ours"}}, {"image": "ours"}]`},
		"an exception is its own list's": {[]merge.List{ignoring("size"), except(ignoring("*"), "size", "disk")},
			strings.Replace(config, `"size": 2`, `"size": 1`, 1)},
	} {
		if got := begin(t, prior, config, c.lists...).Request.Config; !got.RawEquals(thing(t, c.want)) {
			t.Errorf("%s: got %#v", name, got)
		}
	}
}

func TestAnExceptionInANewBlockIsNotHidden(t *testing.T) {
	const config = `"disk": [{"image": "ours"}]`
	if p := begin(t, `"disk": []`, config, except(ignoring("disk"), "disk.image")); !p.Request.Config.RawEquals(thing(t, config)) {
		t.Errorf("got %#v", p.Request.Config)
	}
}

func TestWhichResourcesAListSelects(t *testing.T) {
	const prior = `"size": 1, "name": "projects/p/things/api", "labels": {"env": "prod", "theirs": "yes"}, "terraform_labels": {"stage": "live"}`
	for _, c := range []struct {
		name, label, config string
		selects             bool
	}{
		{"a*", "", `"name": "api"`, true},
		{"api", "", `"name": "web"`, false},
		{"api", "", `"name": "?"`, true},
		{"projects/p/*", "", `"zone": "a"`, true},
		{"*", "env=pr*", `"labels": {"env": "prod"}`, true},
		{"*", "env=prod", `"labels": {"env": "dev"}`, false},
		{"*", "env=prod", `"labels": {"env": "?"}`, true},
		{"*", "new=*", `"labels": {"new": "?"}`, false},
		{"*", "theirs=yes", `"labels": {}`, false},
		{"*", "team=web", `"labels": {}`, true},
		{"*", "stage=live", `"labels": {}`, true},
		{"*", "team=web", `"labels": {"team": "data"}`, false},
	} {
		list := ignoring("size")
		list.Names = []string{c.name}
		if key, value, ok := strings.Cut(c.label, "="); ok {
			list.Labels = map[string]string{key: value}
		}
		if begin(t, prior, c.config, list).Edited != c.selects {
			t.Errorf("%+v is wrong", c)
		}
	}
}

func TestFinishKeepsALabelInItsCopies(t *testing.T) {
	const (
		prior    = `"etag": "e", "terraform_labels": {"a": "theirs", "b": "theirs"}, "effective_labels": {"a": "theirs", "b": "theirs"}`
		upstream = `"etag": "?", "terraform_labels": {"a": "ours", "b": "ours"}, "effective_labels": {"a": "ours", "b": "ours"}`
		want     = `"etag": "?", "terraform_labels": {"a": "theirs", "b": "ours"}, "effective_labels": {"a": "theirs", "b": "ours"}`
	)
	for _, list := range []merge.List{ignoring("labels.a"), ignoring("labels.a", "effective_labels.a"), except(ignoring("*"), "labels.b")} {
		p := begin(t, prior, "", list)
		got, err := p.Finish(thing(t, upstream), true)
		if err != nil || !got.RawEquals(thing(t, want)) {
			t.Errorf("%v: got %#v, %v", list, got, err)
		}
		var found []string
		for _, d := range p.Differences(thing(t, upstream), got) {
			found = append(found, fmt.Sprint(d.Field, " ", d.Path, " ", d.Kept))
		}
		if got := strings.Join(found, "; "); got != `labels["a"] terraform_labels true; labels["b"] terraform_labels false` {
			t.Errorf("%v: the differences are %s", list, got)
		}
	}
}

func TestWhichLabelsOfTheProviderLand(t *testing.T) {
	const (
		// The label "a" is the resource's, and someone has removed it. "team" is the provider's.
		prior    = `"labels": {"a": ""}, "effective_labels": {"team": "theirs"}`
		upstream = `"labels": {"a": ""}, "effective_labels": {"a": "", "team": "web"}`
	)
	for _, c := range []struct {
		list        merge.List
		prior, want string
	}{
		{ignoring("labels"), prior, `"labels": {"a": ""}, "effective_labels": {"team": "web"}`},
		{ignoring(`labels["*"]`), prior, prior},
		{ignoring("labels", "labels.team"), prior, prior},
		{except(ignoring("*"), "size"), prior, prior},
		{ignoring("labels.a"), `"labels": {"a": ""}`, upstream}, // a state from before upstream 5
	} {
		if got, _ := begin(t, c.prior, "", c.list).Finish(thing(t, upstream), true); !got.RawEquals(thing(t, c.want)) {
			t.Errorf("%v: got %#v", c.list, got)
		}
	}
}

func TestWhatTerraformRefusesOfThePluginFramework(t *testing.T) {
	for _, c := range []struct{ field, prior, config, refused string }{
		{"size", `"size": 1`, `"size": 2`, ""},
		{"zone", `"zone": "a"`, ``, ""},
		{"disk.image", `"disk": [{"image": "a"}]`, `"disk": [{"image": "b"}]`, ""},
		{"size", `"size": 1`, ``, "size"},
		{"size", ``, `"size": 2`, "size"},
		{"labels.a", `"labels": {"a": "1", "b": "1"}`, `"labels": {"a": "2", "b": "2"}`, "labels"},
		{"disk", `"disk": [{"image": "a"}]`, `"disk": []`, "disk"},
		{"disk", `"disk": [{"image": "a"}]`, `"disk": [{}]`, "disk[0].image"},
	} {
		p := begin(t, c.prior, c.config, ignoring(merge.Field(c.field)))
		_, err := p.Finish(p.Request.Proposed, false)
		if (err == nil) != (c.refused == "") || err != nil && !strings.Contains(err.Error(), "this value of "+c.refused+".") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAWriteOnlyValueIsNoReasonToRefuse(t *testing.T) {
	p := begin(t, `"size": 1`, `"size": 2, "key_wo": "secret"`, ignoring("size"))
	if _, err := p.Finish(thing(t, `"size": 1`), false); err != nil {
		t.Error(err)
	}
}

func TestABlockCannotBePickedByName(t *testing.T) {
	if err := Validate("disk[boot].image", schema.Type); !strings.Contains(fmt.Sprint(err), "go by position") {
		t.Errorf("got %v", err)
	}
}
