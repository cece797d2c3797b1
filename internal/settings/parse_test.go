package settings

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
)

func TestThreeKindsOfBlock(t *testing.T) {
	f, err := parse(FileName, []byte(`allow { fields = ["env.*"] }
share { fields = ["image"] }
ignore {
  fields = ["*"]
  except = ["template.containers.args"]
  labels = { env = "prod-*", "cloud.googleapis.com/location" = "us-central1", shared = true }
}`))
	want := []merge.List{
		{Mode: merge.Allow, Fields: []merge.Field{"env.*"}, File: FileName, Line: 1},
		{Mode: merge.Share, Fields: []merge.Field{"image"}, File: FileName, Line: 2},
		{
			Mode: merge.Ignore, Fields: []merge.Field{"*"}, File: FileName, Line: 3,
			Except: []merge.Field{"template.containers.args"},
			Labels: map[string]string{"env": "prod-*", "cloud.googleapis.com/location": "us-central1", "shared": "true"},
		},
	}
	if diff := cmp.Diff(want, f.lists); err != nil || diff != "" || f.warnings != nil {
		t.Error(err, diff, f.warnings)
	}
}

func TestSelectorsThatCanMatchNothing(t *testing.T) {
	const name, label = "no Cloud Run name can match", "no Cloud Run label can match"
	for line, want := range map[string]string{
		`names = ["api", "a", "api-*", "*-eu", "*", "2nd", "app.example.com", "*.example.com"]`: "",
		`labels = { env = "", "équipe" = "α_*" }`:                                               "",

		`names = ["google_cloud_run_v2_service.api"]`: name,
		`names = ["my_api"]`:                          name,
		`names = ["API"]`:                             name,
		`names = ["^api-.*$"]`:                        name,
		`names = ["api-.*"]`:                          name,
		`names = ["api-"]`:                            name,
		`names = ["api-?"]`:                           name,
		"names = [\"api\u200b\"]":                     name + ` "api\u200b"`,
		"names = [\"\u0430pi\"]":                      name + ` "\u0430pi"`,
		`names = ["` + strings.Repeat("a", 64) + `"]`: name,
		"names = [\"api.*\"]\ntypes = [\"google_cloud_run_v2_job\"]": name,
		`labels = { Env = "prod" }`:                                  label,
		`labels = { env = "prod|stage" }`:                            label,
		`labels = { "team-*" = "a" }`:                                label,
		"except = [\"env.A\u200b\"]":                                 `field "env.A\u200b" holds an invisible character`,
	} {
		f, err := parse(FileName, fmt.Appendf(nil, "share {\nfields = [\"image\"]\n%s\n}", line))
		warned := len(f.warnings) == 1 && strings.HasPrefix(f.warnings[0], FileName+":3: "+want)
		if err != nil || want == "" && f.warnings != nil || want != "" && !warned {
			t.Errorf("%s: got %q, %v", line, f.warnings, err)
		}
	}
}

func TestValidatePaths(t *testing.T) {
	const service, job, pool = "google_cloud_run_v2_service", "google_cloud_run_v2_job", "google_cloud_run_v2_worker_pool"
	with := func(attribute string) cty.Type { return cty.Object(map[string]cty.Type{attribute: cty.String}) }
	google := map[string]cty.Type{service: with("ingress"), job: with("start_execution_token")}
	beta := map[string]cty.Type{service: with("iap_enabled")}
	for block, want := range map[string]string{
		`fields = ["ingress", "start_execution_token", "iap_enabled"]`: "",
		"fields = [\"instance_splits\"]\ntypes = [\"" + pool + "\"]":   "",
		"fields = [\n\"ingress\",\n\"iap_enabld\"]":                    `.hcl:4: unknown field "iap_enabld". Did you mean "iap_enabled"?`,
		"fields = [\"*\"]\nexcept = [\"nonsense\"]":                    `.hcl:3: unknown field "nonsense".`,
		"fields = [\"ingress\"]\ntypes = [\"" + job + "\"]":            `.hcl:2: for ` + job + `: unknown field "ingress".`,
	} {
		s, err := included(t, "ignore {\n"+block+"\n}")
		if err != nil || !s.NeedsSchema() {
			t.Fatalf("%s: %v", block, err)
		}
		if err := s.Validate(Pin{Types: google}, Pin{Types: beta}); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", block, err, want)
		}
	}
	if s, err := included(t, sample); err != nil || s.NeedsSchema() {
		t.Errorf("a file with no path must not need the schema: %v", err)
	}
}
