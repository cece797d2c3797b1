package status

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
	"runshim/internal/tfcli"
	"runshim/normalize/value"
)

// unready is a service whose second revision has failed. Its reason is left to fill in.
const unready = `{"id": "i", "name": "api", "location": "here-team", "last_modifier": "ci@demo.example",
	"latest_created_revision": "services/api/revisions/api-blue", "latest_ready_revision": "services/api/revisions/api-green",
	"terminal_condition": [{"state": "CONDITION_FAILED", "message": %q}],
	"traffic": [{"percent": 100, "tag": "beta"}], "traffic_statuses": [{"percent": 100, "tag": "beta"}],
	"template": [{"revision": "api-blue", "containers": [{"image": "repo.example/team/app:1",
		"env": [{"name": "PORT", "value": "8080"}, {"name": "PIN", "value": "x7"}, {"name": "OWNER", "value": "ci@demo.example"}]}],
		"sandboxes": [{"templates": [{"name": "a", "image": "boxes/first"}, {"name": "b", "image": "boxes/second"}]}]}]}`

func TestTheFleetShowsNothingSensitive(t *testing.T) {
	const reason = "Revision 'api-blue' of team/APP@sha256:00 failed on PORT with pin=x7."
	inContainer := func(marks string) string { return `"template": [{"containers": [{` + marks + `}]}]` }
	for name, c := range map[string]struct {
		marks, variable string
		hidden, shown   []string
	}{
		"nothing":           {shown: []string{reason, "api-green", `"percent":100`, "beta", "ci@demo.example", "team/app:1"}},
		"an image":          {marks: inContainer(`"image": true`), hidden: []string{"team/"}, shown: []string{"api-green", "failed on PORT with pin=x7"}},
		"a set":             {marks: inContainer(`"env": true`), hidden: []string{"x7", "ci@", "sensitive"}, shown: []string{"failed on PORT with", "team/app:1"}},
		"a sandbox's image": {marks: `"template": [{"sandboxes": [{"templates": [{"image": true}]}]}]`, hidden: []string{"first"}, shown: []string{"boxes/second"}},
		"a revision's name": {marks: `"template": [{"revision": true}]`, hidden: []string{"blue", "green"}, shown: []string{`"percent":100`}},
		"a tag":             {marks: `"traffic": [{"tag": true}]`, hidden: []string{"beta"}, shown: []string{"api-green"}},
		"all traffic":       {marks: `"traffic": true`, hidden: []string{"beta", "green", "100"}, shown: []string{"team/app:1"}},
		"the name":          {marks: `"name": true`, hidden: []string{"api"}, shown: []string{"here"}},
		"a variable's copy": {variable: "demo.example", hidden: []string{"ci@"}, shown: []string{reason}},
		"a part of a name":  {variable: "team", shown: []string{reason, "team/app:1"}},
		"a quoted variable": {variable: "sha256:00", hidden: []string{"sha256"}, shown: []string{"failed on PORT"}},
	} {
		var p tfcli.Plan
		rt.Must(t, json.Unmarshal(fmt.Appendf(nil, `{
			"resource_changes": [{"mode": "managed", "type": "google_cloud_run_v2_service", "change": {"before": %[1]s, "after": %[1]s, "before_sensitive": {%s}}}],
			"variables": {"secret": {"value": %q}}, "configuration": {"root_module": {"variables": {"secret": {"sensitive": true}}}}}`,
			fmt.Sprintf(unready, reason), c.marks, c.variable), &p))
		written := func() source { return source{words: set{"PORT": true, "PIN": true}} }
		r, err := newReport(tfcli.Log{}, p, nil, secretsOf(p, written), false)
		rt.Must(t, err)
		encoded, err := json.Marshal(r.fleet())
		rt.Must(t, err)
		rt.Contains(t, name+": "+string(encoded), c.shown...)
		for _, secret := range c.hidden {
			if strings.Contains(string(encoded), secret) {
				t.Errorf("%s: %q is shown: %s", name, secret, encoded)
			}
		}
	}
}

func TestAMappingCountsWhileItIsNotReady(t *testing.T) {
	for status, want := range map[string]string{"True": "What is live is", "False": "example.com (mapping): not ready"} {
		var p tfcli.Plan
		rt.Must(t, json.Unmarshal(fmt.Appendf(nil, `{"resource_changes": [{"mode": "managed", "type": "google_cloud_run_domain_mapping",
			"change": {"before": {"name": "example.com", "status": [{"conditions": [{"type": "Ready", "status": %q, "message": "No DNS."}]}]}}}]}`, status), &p))
		r, err := newReport(tfcli.Log{}, p, nil, secretsOf(p, nil), false)
		rt.Must(t, err)
		rt.Contains(t, verdict([]outcome{{Path: ".", Report: r}}), want)
	}
}

func TestAnUntrustedImageOfASandboxNeedsAttention(t *testing.T) {
	var p tfcli.Plan
	rt.Must(t, json.Unmarshal(fmt.Appendf(nil, `{"resource_changes": [{"mode": "managed", "type": "google_cloud_run_v2_service",
		"change": {"before": %[1]s, "after": %[1]s}}]}`, fmt.Sprintf(unready, "")), &p))
	found := drift{objectOf(p.Changes[0]): {{
		Field: "image.b", Image: true, Kept: true, Untrusted: true,
		IsLive: true, Live: "boxes/second", LiveAt: value.To("template.0.sandboxes.0.templates.1.image"),
	}}}
	r, err := newReport(tfcli.Log{}, p, found, secretsOf(p, nil), false)
	rt.Must(t, err)
	rt.Contains(t, printed(t, r), "Untrusted image: boxes/second\n", "api: not ready, untrusted image\n")
}
