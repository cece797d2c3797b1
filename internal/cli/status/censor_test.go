package status

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
	"runshim/normalize"
	"runshim/normalize/value"
)

// A state is a resource's attributes and their marks, each without its braces.
type state struct{ values, marks string }

func changeOf(before, after state) string {
	return fmt.Sprintf(`{"mode": "managed", "type": "t", "change": {"before": {"id": "i", %s}, "before_sensitive": {%s}, "after": {"id": "i", %s}, "after_sensitive": {%s}}}`,
		before.values, before.marks, after.values, after.marks)
}

func TestCensor(t *testing.T) {
	const (
		plain, token = `{"name": "PLAIN", "value": "p"}`, `{"name": "TOKEN", "value": "t"}`
		second       = `"env": [{}, {"value": true}]`
	)
	env := func(marks string, entries ...string) state {
		return state{`"env": [` + strings.Join(entries, ",") + `]`, marks}
	}
	labels := func(entries, marks string) state {
		return state{`"labels": {` + entries + `}, "effective_labels": {` + entries + `}`, `"labels": ` + cmp.Or(marks, "{}")}
	}
	first, next, inSet := value.To("env.0.value"), value.To("env.1.value"), value.To("env").Entry("TOKEN")
	key := func(attribute, name string) value.Path { return value.To(attribute).Key(name) }
	for name, c := range map[string]struct {
		field, text          string
		liveAt, configuredAt value.Path
		saved, live, planned state
		want                 string // the field, and what becomes of its values
	}{
		"beside a secret":          {"env.PLAIN", "x", first, first, env(second, plain, token), env(second, plain, token), env(second, plain, token), "env.PLAIN shown"},
		"rotated":                  {"env.TOKEN", "x", next, next, env(second, plain, token), env(second, plain, token), env(second, plain, token), "env.TOKEN"},
		"newly sensitive":          {"env.TOKEN", "x", next, next, env("", plain, token), env("", plain, token), env(second, plain, token), "env.TOKEN"},
		"moved, and the plan ends": {"env.TOKEN", "x", first, next, env("", plain, token), env("", token), env("", token), "env.TOKEN withheld"},
		"moved, and unconfigured":  {"env.TOKEN", "x", first, nil, env(second, plain, token), env("", token), env("", token), "env.TOKEN"},
		"added to a marked set":    {"env.NEW", "x", first, nil, env(`"env": true`), env(`"env": true`, plain), env(`"env": true`, plain), "env.NEW withheld"},
		"a written value in a set": {"env.TOKEN", "written", inSet, inSet, env("", token), env("", token), env(`"env": true`, token), "env.TOKEN withheld"},
		"a written name in a set":  {"env.TOKEN", "x", inSet, inSet, env("", token), env("", token), env(`"env": true`, token), "env.TOKEN withheld"},
		"another name in a set":    {"env.HUSH", "x", inSet, inSet, env("", token), env("", token), env(`"env": true`, token), "env.* withheld"},
		"an input's name in a set": {"env.INPUT", "x", inSet, inSet, env("", token), env("", token), env(`"env": true`, token), "env.INPUT withheld"},
		"a known secret in a set":  {"env.TOKEN", "read-secret", inSet, inSet, env("", token), env("", token), env(`"env": true`, token), "env.TOKEN"},
		"in a marked list":         {"env.TOKEN", "x", first, first, env("", token), env("", token), env(`"env": true`, token), "env.TOKEN"},
		"a marked name":            {"env.HUSH", "x", first, first, env("", token), env("", token), env(`"env": [{"name": true}]`, token), "env.* withheld"},
		"a copy of a variable":     {"env.PLAIN", "db://a\"secret@db", first, nil, env("", plain), env("", plain), env("", plain), "env.PLAIN"},
		"a copy inside JSON":       {"env.PLAIN", `["a\"secret"]`, first, nil, env("", plain), env("", plain), env("", plain), "env.PLAIN"},
		"a copy of a data source":  {"env.PLAIN", "read-secret", first, nil, env("", plain), env("", plain), env("", plain), "env.PLAIN"},
		"a key that is gone":       {"label.HUSH", "x", nil, key("labels", "HUSH"), labels("", ""), labels("", ""), labels("", ""), "label.* withheld"},
		"a key with odd signs":     {"label.k", "x", key("labels", "a.b/*é"), nil, labels("", ""), labels("", ""), labels(`"a.b/*é": "1"`, `{"a.b/*\u00e9": true}`), "label.k"},
		"an effective label":       {"label.k", "x", key("effective_labels", "k"), nil, labels(`"k": "1"`, `{"k": true}`), labels(`"k": "2"`, ""), labels(`"k": "2"`, ""), "label.k"},
		"a default label":          {"label.TOKEN", "x", key("labels", "TOKEN"), nil, labels("", ""), labels("", ""), state{`"terraform_labels": {"TOKEN": "1"}`, ""}, "label.TOKEN withheld"},
		"a key of a marked map":    {`a["HUSH"].b[0]`, "x", nil, key("labels", "HUSH"), labels("", ""), labels("", ""), labels(`"HUSH": "1"`, "true"), `a["*"].b[0]`},
		"a list that is cut short": {"args", `["a","b"]`, value.To("args"), value.To("args"), state{`"args": []`, ""}, state{`"args": ["a"]`, ""}, state{`"args": ["a"]`, ""}, "args withheld"},
		"a whole list":             {"args", `["a"]`, value.To("args"), value.To("args"), state{`"args": []`, ""}, state{`"args": ["b"]`, ""}, state{`"args": ["b"]`, ""}, "args shown"},
	} {
		var p tfcli.Plan
		rt.Must(t, json.Unmarshal(fmt.Appendf(nil, `{"resource_changes": [%s], "resource_drift": [%s],
			"variables": {"secret": {"value": "a\"secret"}, "open": {"value": {"INPUT": "1"}}},
			"configuration": {"root_module": {"variables": {"secret": {"sensitive": true}}}},
			"prior_state": {"values": {"root_module": {"child_modules": [{"resources": [{"values": {"a": "read-secret"}, "sensitive_values": {"a": true}}]}]}}}}`,
			changeOf(c.live, c.planned), changeOf(c.saved, c.live)), &p))
		row := normalize.Drift{Field: c.field, Kept: true, IsLive: c.liveAt != nil, IsConfigured: c.configuredAt != nil, LiveAt: c.liveAt, ConfiguredAt: c.configuredAt, Live: c.text, Configured: c.text}
		written := func() source {
			file := &tfconfig.File{Content: &tfconfig.Content{Source: []byte(`env = { TOKEN = 1, PLAIN = sensitive(upper("HUSH")), A = "written" } # HUSH`)}}
			return readSource(&tfconfig.Node{Module: &tfconfig.Module{Files: []*tfconfig.File{file}}})
		}
		field := censorsOf(secretsOf(p, written), p.Changes, p.Drift)[object{"t", "i"}].field(row, true)
		got := field.Field
		if field.Live != nil || field.Configured != nil {
			got += " shown"
		}
		if field.Withheld {
			got += " withheld"
		}
		if got != c.want || field.Sensitive == strings.Contains(got, " ") {
			t.Errorf("%s: got %q, want %q: %+v", name, got, c.want, field)
		}
	}
}
