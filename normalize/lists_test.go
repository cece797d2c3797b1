package normalize

import (
	"cmp"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/value"
)

// planImage plans the image app:1 over a live app:2, and returns the planned one.
func planImage(t *testing.T, r Resource, state, config, planned string) string {
	s := schemaOf(t, v2)
	read := func(attrs, image string) *value.Value { return s.value(t, attrs+"\n"+framed(inContainer, image)) }
	call := PlanCall{State: read(state, image2), Config: read(config, image1), Planned: read(cmp.Or(planned, config), image1)}
	return settingsOf(cmp.Or(r.OnPlan(call).Value, call.Planned))[".template.0.containers.0.image"]
}

func TestWhichAnnotationCounts(t *testing.T) {
	const image, traffic = `annotations = { "runshim/ignore" = "image" }`, `annotations = { "runshim/ignore" = "traffic" }`
	for _, c := range []struct{ name, state, config, want string }{
		{"added", traffic, image, "app:2"},
		{"removed", image, "", "app:1"},
		{"share", `client = "gcloud"`, `annotations = { "runshim/share" = "image" }`, "app:2"},
		{"allow leaves what is declared", "", `annotations = { "runshim/allow" = "image" }`, "app:1"},
		{"unknown, and in the state", image, `annotations = unknown`, "app:2"},
		{"unknown, and perhaps new", "", `annotations = unknown`, unknown},
		{"another annotation unknown", "", `annotations = { a = unknown }`, "app:1"},
	} {
		if got := planImage(t, schemaOf(t, v2).resourceWith(""), c.state, c.config, ""); got != c.want {
			t.Errorf("%s: the image is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestLabelsSelect(t *testing.T) {
	r := schemaOf(t, v2).resourceWith("image")
	r.Lists[0].Labels = map[string]string{"env": "prod*"}
	const prod = `terraform_labels = { env = "prod" }`
	for _, c := range []struct{ name, state, config, planned, want string }{
		{"configured", "", `labels = { env = "prod-eu" }`, "", "app:2"},
		{"another value", prod, `labels = { env = "dev" }`, "", "app:1"},
		{"the provider's", "", "", prod, "app:2"},
		{"only live", `effective_labels = { env = "prod" }`, "", `effective_labels = { env = "prod" }`, "app:1"},
		{"unknown, and selected until now", prod, `labels = { env = unknown }`, "", "app:2"},
		{"unknown, and perhaps selected", "", `labels = { env = unknown }`, "", unknown},
	} {
		if got := planImage(t, r, c.state, c.config, c.planned); got != c.want {
			t.Errorf("%s: the image is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMistakesInAnnotations(t *testing.T) {
	s := schemaOf(t, v1)
	r := s.resourceWith("")
	r.Pinned = map[string]cty.Type{s.resource: s.ty}
	for source, want := range map[string]string{
		`template = { metadata = { annotations = { "runshim/share" = "image" } } }`:                 "Move it to metadata[0].annotations",
		`metadata = { annotations = { "runshim/ignores" = "image" } }`:                              `Did you mean "runshim/ignore"?`,
		`metadata = { annotations = { "runshim/ignore" = "traffic", "runshim/shared" = "image" } }`: `Did you mean "runshim/share"?`,
		`metadata = { annotations = { "runshim/allow" = "template.spec.containers.arg" } }`:         `Did you mean "template.spec.containers.args"?`,
		`metadata = { annotations = { "runshim/allow" = "template.spec.containers.args" } }`:        "",
	} {
		config := s.value(t, source)
		out, got := r.OnPlan(PlanCall{Config: config, Planned: config}), ""
		if out.Stop != nil {
			out.Warnings = append(out.Warnings, *out.Stop)
		}
		for _, notice := range out.Warnings {
			got += notice.Detail
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestFields(t *testing.T) {
	const (
		limits  = "template = { containers = { resources = { limits = { % } } } }"
		logs    = `volumes = { name = "logs" }, containers = { volume_mounts = { name = "logs", mount_path = "/l" } }`
		token   = `spec = { containers = { env = { name = "TOKEN", value_from = { secret_key_ref = { name = "t" } } } } }`
		secrets = `metadata = { annotations = { "run.googleapis.com/secrets" = `
	)
	testPlans(t, "ignore", []planCase{
		{name: "the minimum without the maximum", schema: v2, fields: "template.scaling.min_instance_count", frame: "template = { scaling = { % } }",
			prior: `min_instance_count = 2, max_instance_count = 9`, planned: `min_instance_count = 1, max_instance_count = 5`, want: `min_instance_count = 2, max_instance_count = 5`},
		{name: "one level of scaling", schema: v2, fields: "scaling[0].min_instance_count",
			prior: `scaling = { min_instance_count = 2 }, template = { scaling = { min_instance_count = 3 } }`, planned: `template = {}`,
			want: `scaling = { min_instance_count = 2 }, template = {}`},
		{name: "one limit", schema: v2, fields: `template[0].containers[0].resources[0].limits["memory"]`, frame: limits,
			prior: `cpu = "4", memory = "4Gi"`, planned: `cpu = "2", memory = "1Gi"`, want: `cpu = "2", memory = "4Gi"`},
		{name: "one container's args", schema: v2, fields: "template.containers[1].args", frame: "template = { containers = [%] }",
			prior: `{ args = ["live"] }, { args = ["live"] }`, planned: `{ args = ["mine"] }, { args = ["mine"] }`, want: `{ args = ["mine"] }, { args = ["live"] }`},
		{name: "a volume with its mounts", schema: v2, fields: "volume.logs", frame: inTemplate, prior: logs, planned: `containers = {}`, want: noChange},
		{name: "another volume", schema: v2, fields: "volume.tmp", frame: inTemplate, prior: logs, planned: `containers = {}`, want: shows},
		{name: "everything but one field", schema: v2, fields: "* except image", frame: inContainer,
			prior: `image = "b", args = ["live"], ` + env("A=1"), planned: `image = "a"`, want: `image = "a", args = ["live"], ` + env("A=1")},
		{name: "everything is only what is live", schema: v2, fields: "*",
			prior: `description = "live"`, planned: `deletion_protection = true`, want: `description = "live", deletion_protection = true`},
		{name: "the greatest mode wins", schema: v2, fields: "allow: env.*; env.B", frame: inContainer,
			prior: env("A=2 B=2 C=2"), planned: env("A=1 B=1"), want: env("A=1 B=2 C=2")},
		{name: "a secret's alias", schema: v1, fields: "env.TOKEN", frame: inTemplate,
			prior:   secrets + `"o:projects/9/secrets/o,t:projects/9/secrets/t" } }, ` + token,
			planned: `metadata = { annotations = {} }, spec = { containers = {} }`,
			want:    secrets + `"t:projects/9/secrets/t" } }, ` + token},
	})
}

func TestAPipelinesSidecarInFront(t *testing.T) {
	const app, proxy = `{ name = "app", image = "a" }`, `{ name = "proxy", image = "p" }`
	for _, lists := range []string{"*", "template", "share: *", "allow: template.containers"} {
		for _, refreshedAlone := range []bool{false, true} {
			s := protectedService(t, lists, `name = "app", image = "a"`)
			if s.store(s.withContainers(proxy + "," + app)); refreshedAlone {
				s.state = s.object
			}
			if p := s.plan(s.withContainers(app)); !p.isEmpty() {
				t.Errorf("%s: the plan changes %v", lists, p.changes())
			}
			if first := s.shape.ContainersOf(s.state).Parts()[0].Name(); first != "app" && !refreshedAlone {
				t.Errorf("%s: state has %s at the sensitive marks of app", lists, first)
			}
			s.apply(s.withContainers(app).With(value.To("deletion_policy"), value.String("ABANDON")))
			s.wantLive("name", "proxy")
		}
	}
}

func TestADeletionUnderIgnore(t *testing.T) {
	for _, lists := range []string{"env.*", "*"} {
		s := protectedService(t, lists, image1+", "+env("MINE=1 THEIRS=1"))
		s.store(s.with(image1 + ", " + env("MINE=1 THEIRS=2")))
		s.applySaved(s.wantChanges(image1, "env.MINE.name", "env.MINE.value"))
		s.wantChanges(image1)
	}
}

func TestIgnoreOfABlockCreatesOnlyWhatTheUserAdds(t *testing.T) {
	s := protectedService(t, "*", image1+", "+env("OLD=1"))
	s.store(s.with(image1))
	s.applySaved(s.wantChanges(image1+", "+env("OLD=1 NEW=1"), "env.NEW.name", "env.NEW.value"))
	s.wantChanges(image1 + ", " + env("OLD=1 NEW=1"))
}

func TestWhichListsReachDefaultLabels(t *testing.T) {
	const before, after = `terraform_labels = { p = "1" }, effective_labels = { p = "1" }`, `terraform_labels = { p = "2" }, effective_labels = { p = "2" }`
	var cases []planCase
	for fields, want := range map[string]string{"labels": shows, "label.*": noChange, "*": noChange} {
		cases = append(cases, planCase{name: fields, schema: v2, fields: fields, prior: before, config: " ", planned: after, want: want})
	}
	testPlans(t, "ignore", cases)
}
