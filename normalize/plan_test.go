package normalize

import (
	"cmp"
	"slices"
	"testing"

	"runshim/normalize/explain"
	"runshim/normalize/value"
)

// The outcomes of a case that are not spelt out.
const (
	noChange = "no change"
	shows    = "shows"
)

// A planCase is for what a rule's examples cannot say, such as a case for one pin.
// It gives a state and upstream's plan, which doubles as the configuration unless
// there is one.
type planCase struct {
	name, schema, fields, frame  string
	prior, planned, config, want string
}

// testPlans also checks that the rule is the one that fires, and that it does not
// once it is disabled.
func testPlans(t *testing.T, rule string, cases []planCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			read := func(source string) *value.Value { return s.value(t, framed(c.frame, source)) }
			r, call := s.resourceWith(c.fields), PlanCall{State: read(c.prior), Config: read(cmp.Or(c.config, c.planned)), Planned: read(c.planned)}
			out := r.OnPlan(call)
			got := s.decoded(cmp.Or(out.Value, call.Planned))
			switch c.want {
			case shows:
				wantValue(t, got, call.Planned)
				return
			case noChange:
				wantValue(t, got, call.State)
			default:
				wantValue(t, got, read(c.want))
			}
			r.Disabled = []string{rule}
			if !fired(out.Hits, rule) || fired(r.OnPlan(call).Hits, rule) {
				t.Errorf("%s should fire unless disabled; hits: %v", rule, out.Hits)
			}
		})
	}
}

func TestEmptyValues(t *testing.T) {
	const secret = `name = "S", value_source = { secret_key_ref = { secret = "s", version = `
	testPlans(t, "empty-values", []planCase{
		{name: "an added variable shows alone", schema: v2, frame: inContainer,
			prior:   `env = { value = "", ` + secret + `"1" } } }`,
			planned: `env = [{ ` + secret + `"1" } } }, { name = "A", value = "a" }]`,
			want:    `env = [{ value = "", ` + secret + `"1" } } }, { name = "A", value = "a" }]`},
		{name: "in an entry that is partly unknown", schema: v2, frame: inContainer,
			prior:   `env = { value = "", ` + secret + `"1" } } }`,
			planned: `env = { ` + secret + `unknown } } }`,
			want:    `env = { value = "", ` + secret + `unknown } } }`},
		{name: "in an entry whose name is unknown", schema: v2, frame: inContainer,
			prior: `env = { name = "S", value = "" }`, planned: `env = { name = unknown }`, want: `env = { name = unknown, value = unknown }`},
		{name: "zeros beside a real change", schema: v2, frame: inContainer,
			prior:   `image = "a", resources = { startup_cpu_boost = false }`,
			planned: `image = "b", resources = {}`,
			want:    `image = "b", resources = { startup_cpu_boost = false }`},
		{name: "an empty list", schema: v2, prior: `effective_annotations = {}`, want: noChange,
			planned: `annotations = { "runshim/ignore" = "" }, effective_annotations = { "runshim/ignore" = unknown }`},
		{name: "a list emptied", schema: v2, want: ` `,
			prior:   `annotations = { "runshim/ignore" = "image" }, effective_annotations = { "runshim/ignore" = "image" }`,
			planned: `annotations = { "runshim/ignore" = "" }, effective_annotations = { "runshim/ignore" = "image" }`},
		{name: "cpu_idle", schema: v2, frame: inContainer, prior: `resources = { cpu_idle = true }`, planned: `resources = {}`, want: shows},
		{name: "a planned zero is not made null", schema: job, frame: "template = { template = { % } }",
			prior: `timeout = "1s"`, planned: `timeout = "2s", max_retries = 0`, want: shows},
		{name: "a label with an empty value", schema: v2, frame: inTemplate, prior: `labels = { a = "" }`, planned: `labels = {}`, want: shows},
	})
}

func TestServerDefaults(t *testing.T) {
	const limits = "template = { containers = { resources = { limits = { % } } } }"
	const account = `template = { spec = { service_account_name = "42-compute@developer.gserviceaccount.com" } }`
	const port = `ports = { name = "http1", container_port = 8080 }`
	testPlans(t, "server-defaults", []planCase{
		{name: "a minimal v1 service", schema: v1Oldest, want: noChange,
			prior: `template = {
				metadata = { namespace = "p", annotations = { "autoscaling.knative.dev/maxScale" = "1000" } }
				spec = { container_concurrency = 80, containers = { resources = { limits = { cpu = "1000m", memory = "256M" } } } }
			}`,
			planned: `template = { spec = { containers = {} } }`},
		{name: "each limit on its own", schema: v2, frame: limits, prior: `cpu = "2", memory = "512Mi"`, planned: ``, want: `memory = "512Mi"`},
		{name: "2020's memory is no default on v2", schema: v2, frame: limits, prior: `memory = "256M"`, planned: ``, want: shows},
		{name: "maximum instances", schema: v2, frame: inTemplate, want: noChange,
			prior: `scaling = { min_instance_count = 1, max_instance_count = 100 }`, planned: `scaling = { min_instance_count = 1 }`},
		{name: "another maximum", schema: v2, frame: inTemplate, prior: `scaling = { max_instance_count = 7 }`, planned: `scaling = {}`, want: shows},
		{name: "a block of zeros", schema: v2, prior: `scaling = { min_instance_count = 0, scaling_mode = "" }`, want: noChange},
		{name: "a block with a minimum", schema: v2, prior: `scaling = { min_instance_count = 2 }`, want: shows},
		{name: "a pool's omitted mode", schema: pool, prior: `scaling = { scaling_mode = "MANUAL" }`, planned: `scaling = {}`, want: noChange},
		{name: "a pool's unreported mode", schema: pool, prior: `scaling = { scaling_mode = "" }`, planned: `scaling = { scaling_mode = "MANUAL" }`, want: noChange},
		{name: "a service's manual mode", schema: v2, prior: `scaling = { scaling_mode = "MANUAL" }`, planned: `scaling = {}`, want: shows},
		{name: "the project's account", schema: v1Oldest, frame: `metadata = { self_link = "/namespaces/42/services/a" }, %`,
			prior: account, planned: `template = { spec = {} }`, want: noChange},
		{name: "another project's account", schema: v1Oldest, frame: `metadata = { self_link = "/namespaces/7/services/a" }, %`,
			prior: account, planned: `template = { spec = {} }`, want: shows},
		{name: "port and probe", schema: v1Old, frame: inV1Container, want: noChange,
			prior: port + `, startup_probe = { timeout_seconds = 240, period_seconds = 240, failure_threshold = 1, tcp_socket = { port = 8080 } }`},
		{name: "another probe", schema: v1Old, frame: inV1Container, planned: port, want: shows,
			prior: port + `, startup_probe = { timeout_seconds = 10, period_seconds = 240, failure_threshold = 1, tcp_socket = { port = 8080 } }`},
		{name: "a job has no default port", schema: job, frame: "template = { template = { containers = { % } } }", prior: port, want: shows},
		{name: "pinned traffic", schema: v1Old, prior: `traffic = { percent = 100, revision_name = "a-1" }`, want: shows},
	})
}

func TestMappingLabels(t *testing.T) {
	const provider = `terraform_labels = { p = "1" }, `
	testPlans(t, "mapping-labels", []planCase{
		{name: "default labels", schema: mapping, frame: inMetadata, want: noChange,
			prior: `effective_labels = {}`, planned: provider + `effective_labels = { p = "1" }`},
		{name: "an own label that is live", schema: mapping, frame: inMetadata, want: noChange,
			prior: `effective_labels = { a = "1" }`, planned: provider + `labels = { a = "1" }, effective_labels = { a = "1", p = "1" }`},
		{name: "an own label changed", schema: mapping, frame: inMetadata, want: shows,
			prior: `effective_labels = { a = "1" }`, planned: `labels = { a = "2" }, effective_labels = { a = "2" }`},
		{name: "an own label removed", schema: mapping, frame: inMetadata, want: shows,
			prior: `labels = { a = "1" }, effective_labels = { a = "1" }`, planned: `effective_labels = {}`},
		{name: "an own label unknown", schema: mapping, frame: inMetadata, prior: `effective_labels = {}`,
			planned: `labels = { a = unknown }, effective_labels = { p = "1" }`, want: `labels = unknown, terraform_labels = unknown, effective_labels = unknown`},
		{name: "server keys on an old pin", schema: "domain_mapping@3.0.0", frame: inMetadata, want: noChange,
			prior: `annotations = { a = "b", "serving.knative.dev/creator" = "x" }`, planned: `annotations = { a = "b" }`},
	})
}

func TestDeployLabels(t *testing.T) {
	const own = "template = { labels = { % } }"
	testPlans(t, "deploy-labels", []planCase{
		{name: "Cloud Deploy", schema: v2, frame: own, prior: `managed-by = "google-cloud-deploy", location = "x", release-id = "1"`, want: noChange},
		{name: "general names alone", schema: v2, frame: own, prior: `managed-by = "us", location = "x", project-id = "p"`, want: shows},
		{name: "a copy", schema: v2, frame: `effective_labels = { a = "1", b = "1" }, ` + own, prior: `a = "1", b = "2"`, want: `a = "1"`},
		{name: "on the resource before upstream 5", schema: v2Old, prior: `labels = { commit-sha = "1", a = "1" }`, want: `labels = { commit-sha = "1" }`},
		{name: "not from then on", schema: v2, prior: `labels = { commit-sha = "1" }`, want: shows},
	})
}

func TestContainerName(t *testing.T) {
	const image = `image = "r.example:443/x/app:v1@sha256:0"`
	testPlans(t, "container-name", []planCase{
		{name: "generated", schema: v2, frame: inContainer, prior: image + `, name = "app-1"`, planned: image, want: noChange},
		{name: "chosen", schema: v2, frame: inContainer, prior: image + `, name = "web-1"`, planned: image, want: shows},
		{name: "for the configured image", schema: v2, fields: "image", frame: inContainer, prior: `image = "other", name = "app-1"`, planned: image, want: noChange},
	})
}

func TestHitsHoldNoKeys(t *testing.T) {
	s := schemaOf(t, v2)
	planned := s.value(t, `template = { labels = {} }`)
	got := s.resourceWith("label.*").OnPlan(PlanCall{State: s.value(t, `template = { labels = { private = "1" } }`), Config: planned, Planned: planned})
	if want := []explain.Hit{{Rule: "ignore", Path: "template[0].labels"}}; !slices.Equal(got.Hits, want) {
		t.Errorf("got %v, want %v", got.Hits, want)
	}
}
