package merge_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

var (
	layout = value.Layout{
		"hosts":  {Key: []string{"name"}, Role: value.Host},
		"env":    {Key: []string{"name"}, Role: value.Whole},
		"shares": {Role: value.Sum},
		"group":  {Role: value.Group},
		"choice": {Role: value.Choice, Alternatives: []string{"a"}},
	}
	pairs    = cty.List(cty.Object(map[string]cty.Type{"name": cty.String, "a": cty.String, "b": cty.String}))
	resource = cty.Object(map[string]cty.Type{
		"a": cty.String, "b": cty.String, "output": cty.String, "keys": cty.Map(cty.String), "texts": cty.List(cty.String),
		"hosts": pairs, "env": pairs, "shares": pairs, "group": pairs, "plain": pairs,
		"choice": cty.List(cty.Object(map[string]cty.Type{"a": cty.String, "b": cty.String, "plain": pairs})),
	})
)

func TestThreeWay(t *testing.T) {
	for _, c := range []struct{ name, state, planned, live, want string }{
		{"each changes one", `"a":"0","b":"0"`, `"a":"1","b":"0"`, `"a":"0","b":"2"`, `"a":"1","b":"2"`},
		{"both change one", `"a":"0"`, `"a":"1"`, `"a":"2"`, `"a":"1"`},
		{"each deletes one", `"a":"0","b":"0"`, `"b":"0"`, `"a":"2"`, ``},
		{"an output", `"output":"0"`, `"output":"0"`, `"output":"2"`, `"output":"0"`},
		{"keys", `"keys":{"a":"0","b":"0","c":"0"}`, `"keys":{"b":"0","c":"0","d":"1"}`, `"keys":{"a":"2","b":"2","e":""}`, `"keys":{"b":"2","d":"1","e":""}`},
		{"a list of texts is one setting", `"texts":["0","0"]`, `"texts":["1","0"]`, `"texts":["0","2"]`, `"texts":["1","0"]`},
		{"shares are one setting", `"shares":[{"a":"0"}]`, `"shares":[{"a":"1"}]`, `"shares":[{"a":"0","b":"2"}]`, `"shares":[{"a":"1"}]`},
		{"a variable is one setting", `"env":[{"name":"x","a":"0"}]`, `"env":[{"name":"x","a":"1"}]`, `"env":[{"name":"x","b":"2"}]`, `"env":[{"name":"x","a":"1"}]`},
		{"a repeated variable", `"env":[{"name":"x"}]`, `"env":[{"name":"x"},{"name":"y"}]`,
			`"env":[{"name":"x","a":"1"},{"name":"x","a":"2"}]`, `"env":[{"name":"x","a":"1"},{"name":"x","a":"2"},{"name":"y"}]`},
		{"an entry by its key", `"hosts":[{"name":"x"}]`, `"hosts":[{"name":"x","a":"1"},{"name":"n"}]`,
			`"hosts":[{"name":"y"},{"name":"x","b":"2"}]`, `"hosts":[{"name":"y"},{"name":"x","a":"1","b":"2"},{"name":"n"}]`},
		{"their order", `"hosts":[{"name":"x"},{"name":"y"}]`, `"hosts":[{"name":"x"},{"name":"y"}]`, `"hosts":[{"name":"y"},{"name":"x"}]`, `"hosts":[{"name":"y"},{"name":"x"}]`},
		{"the plan's order", `"hosts":[{"name":"x"},{"name":"y"}]`, `"hosts":[{"name":"y"},{"name":"x"}]`,
			`"hosts":[{"name":"x","b":"2"},{"name":"y"}]`, `"hosts":[{"name":"y"},{"name":"x","b":"2"}]`},
		{"entries that they removed", `"hosts":[{"name":"x"},{"name":"y","b":"0"}]`, `"hosts":[{"name":"x"},{"name":"y","a":"1","b":"0"}]`, ``, `"hosts":[{"name":"y","a":"1","b":"0"}]`},
		{"a deleted block goes with their edit", `"plain":[{"a":"0"}]`, ``, `"plain":[{"a":"0","b":"2"}]`, ``},
		{"but not a group", `"group":[{"a":"0"}]`, ``, `"group":[{"a":"0","b":"2"}]`, `"group":[{"b":"2"}]`},
		{"unless nothing is left of it", `"group":[{"a":"0"}]`, ``, `"group":[{"a":"2"}]`, ``},
		{"both add a group", ``, `"group":[{"a":"1"}]`, `"group":[{"b":"2"}]`, `"group":[{"a":"1","b":"2"}]`},
		{"they choose another alternative", `"choice":[{"a":"0"}]`, `"choice":[{"a":"0","b":"1"}]`, `"choice":[{"plain":[{}]}]`, `"choice":[{"b":"1","plain":[{}]}]`},
		{"than the one that the plan edits", `"choice":[{"a":"0"}]`, `"choice":[{"a":"1"}]`, `"choice":[{"b":"2","plain":[{}]}]`, `"choice":[{"a":"1","b":"2"}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			read := func(attrs string) *value.Value {
				v, err := ctyjson.Unmarshal([]byte("{"+attrs+"}"), resource)
				if err != nil {
					t.Fatal(err)
				}
				return layout.FromCty(v, resource)
			}
			threeWay := merge.ThreeWay{Layout: layout, IsOutput: func(at value.Path) bool { return at.Attribute() == "output" }}
			if got := threeWay.Merge(read(c.state), read(c.planned), read(c.live)); !value.Same(got, read(c.want)) {
				text, _ := ctyjson.Marshal(got.Cty(resource), resource)
				t.Errorf("got %s\nwant %s", text, c.want)
			}
		})
	}
}
