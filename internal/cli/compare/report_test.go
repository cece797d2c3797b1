package compare

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/internal/cli/job"
	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/explain"
)

func decode[T plan | tfcli.Schemas](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

const testSchemas = `{"provider_schemas": {"p": {"resource_schemas": {"google_cloud_run_service": {"block": {"block_types": {
	"metadata": {"nesting_mode": "list"},
	"timeouts": {"nesting_mode": "single"},
	"containers": {"nesting_mode": "list", "block": {"block_types": {"env": {"nesting_mode": "set"}}}}}}}}}}}`

func change(address, actions, values string) string {
	return fmt.Sprintf(`{"address": %q, "provider_name": "p", "type": "google_cloud_run_service", "change": {%s "actions": ["%s"]}}`,
		address, values, strings.ReplaceAll(actions, " ", `", "`))
}

func planOf(t *testing.T, changes ...string) plan {
	t.Helper()
	return decode[plan](t, `{"resource_changes": [`+strings.Join(changes, ",")+`]}`)
}

func TestCount(t *testing.T) {
	for _, c := range []struct {
		before, after, unknown string
		want                   tally
	}{
		{`{"a":1,"b":[1],"c":null}`, `{"a":1,"b":[1]}`, `{"b":[false]}`, tally{}},
		{`{"a":1,"args":[1,2]}`, `{"a":2,"args":[2,1]}`, `{}`, tally{"a": 1, "args": 1}},
		{`{"labels":{"k":"1","l":"1","m":"1"}}`, `{"labels":{"k":"2","l":"1"}}`, `{"labels":{"n":true}}`, tally{"labels": 3}},
		{`{"a":null,"containers":[{},{}]}`, `{}`, `{"a":true,"containers":true}`, tally{"a": 1, "containers": 1}},
		{`{"timeouts":null}`, `{"timeouts":{"create":"1m"}}`, `{}`, tally{"timeouts.create": 1}},
		{`{"containers":[{"n":"a"},{"n":"b"}]}`, `{"containers":[{"n":"b"},{"n":"a"},{"n":"c","x":1}]}`, `{}`, tally{"containers.n": 2, "containers": 1}},
		{`{"containers":[{"env":[{"n":"b"},{"n":"c"}]}]}`, `{"containers":[{"env":[{"n":"a"},{"n":"b"},{"n":"c"}]}]}`, `{}`, tally{"containers.env": 1}},
		{`{"containers":[{"env":[{"v":""}]}]}`, `{"containers":[{"env":[{"v":null}]}]}`, `{}`, tally{"containers.env": 2}},
		{`{"containers":[{"n":null}]}`, `{"containers":[{"n":null}]}`, `{"containers":[{"n":true}]}`, tally{"containers.n": 1}},
	} {
		values := fmt.Sprintf(`"before": %s, "after": %s, "after_unknown": %s,`, c.before, c.after, c.unknown)
		got := count(planOf(t, change("r", "update", values)).Changes[0], decode[tfcli.Schemas](t, testSchemas))
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", values, diff)
		}
	}
}

func TestReport(t *testing.T) {
	const (
		both  = `"before": {"image": "hush1", "labels": {"hush2": "1"}}, "after": {"image": "hush3", "labels": {}},`
		image = `"before": {"image": "hush1"}, "after": {"image": "hush3"},`
		other = `"before": {"port": 1}, "after": {"port": 2},`
	)
	alone := planOf(t, change("t.smaller", "update", both), change("t.gone", "update", image), change("t.same", "update", both),
		change("t.kept", "delete create", ""), change("t.quiet", "no-op", ""), change("data.t.read", "read", ""),
		change("t.new", "create", ""), change("t.odd", "update", image))
	wrapped := planOf(t, change("t.smaller", "update", image), change("t.gone", "no-op", ""), change("t.same", "update", both),
		change("t.kept", "update", image), change("t.quiet", "no-op", ""),
		change("t.new", "create", ""), change("t.odd", "update", other))
	for _, hit := range [][2]string{{"t.gone", "ignore"}, {"t.gone", "empty-values"}, {"t.gone", "ignore"}, {"t.quiet", "quantities"}} {
		summary, detail := explain.Warning("google_cloud_run_service hush", []explain.Hit{{Rule: hit[1], Path: "image"}})
		wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: hit[0], Summary: summary, Detail: detail})
	}
	report := newReport(alone, wrapped, decode[tfcli.Schemas](t, testSchemas))

	const want = `RESOURCE     UPSTREAM            RUNSHIM             RESULT     RULES
data.t.read  read                no-op               gone       -
t.gone       update (1 change)   no-op               gone       empty-values, ignore
t.kept       replace             update (1 change)   smaller    -
t.new        create              create              same       -
t.odd        update (1 change)   update (1 change)   different  -
t.same       update (2 changes)  update (2 changes)  same       -
t.smaller    update (2 changes)  update (1 change)   smaller    -

Changes vanished from:
  t.gone: image
  t.odd: image
  t.smaller: labels

Resources that change: 7 with upstream, 5 with runshim (2 gone, 2 smaller, 2 same, 1 different).
`
	if diff := cmp.Diff(want, report.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if document, err := json.Marshal(report); err != nil || strings.Contains(string(document), "hush") || strings.Contains(string(document), "null") {
		t.Errorf("%s, %v: want no value, no map key and no null list", document, err)
	}
}

func TestReportOfRunshimsWarnings(t *testing.T) {
	const (
		image   = `"before": {"image": "a"}, "after": {"image": "b"},`
		etag    = `"before": {"etag": "a"}, "after": {}, "after_unknown": {"etag": true},`
		version = `"before": {"metadata": [{"resource_version": "a"}]}, "after": {"metadata": [{}]}, "after_unknown": {"metadata": [{"resource_version": true}]},`
		more    = `"before": {"etag": "a", "image": "a"}, "after": {"image": "b"}, "after_unknown": {"etag": true},`
	)
	alone := planOf(t, change("t.deployed", "update", image), change("t.edited", "update", more), change("t.tainted", "delete create", etag))
	wrapped := planOf(t, change("t.deployed", "update", etag), change("t.edited", "update", more), change("t.quiet", "update", version), change("t.tainted", "delete create", etag))
	for _, address := range []string{"t.quiet", "t.tainted", "t.deployed"} {
		wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: address, Summary: normalize.SavesRecordSummary})
		wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: address, Summary: "Deprecated", Detail: "hush"})
	}
	wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: "t.quiet", Summary: "runshim ignores your edit", Detail: `google_cloud_run_service "hush": No effect.`})
	wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: "t.deployed", Summary: "runshim leaves fields to others", Detail: "These stay."})
	wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: "t.edited", Summary: normalize.StopSummary, Detail: `Enforce it, with names = ["hush"]`})
	wrapped.said = append(wrapped.said, tfcli.Diagnostic{Address: `module.m.provider["registry.terraform.io/hashicorp/google"].eu`, Summary: "runshim: a list may not count"})
	report := newReport(alone, wrapped, decode[tfcli.Schemas](t, testSchemas))

	const want = `RESOURCE    UPSTREAM            RUNSHIM               RESULT        RULES
t.deployed  update (1 change)   update (record only)  gone          -
t.edited    update (2 changes)  update (2 changes)    same          -
t.quiet     no-op               update (record only)  saves record  -
t.tainted   replace             replace               same          -

Changes vanished from:
  t.deployed: image

Resources that change: 3 with upstream, 2 with runshim (1 gone, 0 smaller, 2 same).
Updates that only save runshim's record, and write nothing to Cloud Run: 2.
`
	if diff := cmp.Diff(want, report.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if document, _ := json.Marshal(report); strings.Count(string(document), `"verdict":"same"`) != 3 || !strings.Contains(string(document), `"same":3`) {
		t.Errorf("the JSON has lost a released verdict: %s", document)
	}
	if diff := cmp.Diff([]Warning{{"t.deployed", "These stay."}, {"t.edited", "a plan through runshim stops here. Enforce it, with names = [NAME]"}, {"t.quiet", "No effect."}}, report.Warnings); diff != "" {
		t.Errorf("warnings (-want +got):\n%s", diff)
	}
}

func TestARootModuleHasAComparisonOrAnError(t *testing.T) {
	created := planOf(t, change("t.new", "create", ""))
	document, err := json.Marshal(combine([]job.Outcome[*Report]{
		{Path: "failed", Err: errors.New("no credentials")},
		{Path: "quiet", Report: newReport(plan{}, plan{}, tfcli.Schemas{})},
		{Path: "new", Report: newReport(created, created, tfcli.Schemas{})},
	}))
	const (
		none = `"total":{"upstream":0,"runshim":0,"gone":0,"smaller":0,"same":0,"different":0}`
		one  = `"total":{"upstream":1,"runshim":1,"gone":0,"smaller":0,"same":1,"different":0}`
		want = `{"format_version":"1.0","root_modules":[{"path":"failed","error":"no credentials"},{"path":"quiet","resources":[],` + none + `},` +
			`{"path":"new","resources":[{"address":"t.new","upstream":{"action":"create"},"runshim":{"action":"create"},` +
			`"verdict":"same","vanished":[],"rules":[]}],` + one + `}],` + one + `}`
	)
	if diff := cmp.Diff(want, string(document)); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}
