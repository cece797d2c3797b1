package normalize

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
)

const (
	v1Oldest = "service@3.0.0"
	v1Old    = "service@4.84.0"
	v1       = "service@7.33.0"
	v2Old    = "v2_service@4.84.0"
	v2List   = "v2_service@5.42.0"
	v2       = "v2_service@7.33.0"
	job      = "v2_job@7.33.0"
	pool     = "v2_worker_pool@7.33.0"
	mapping  = "domain_mapping@7.33.0"

	// The outcomes of a case that are not spelt out.
	noChange = "no change"
	shows    = "shows"
)

// A planCase gives a prior state and upstream's plan, which doubles as the
// configuration unless there is one. A frame with % goes around each value.
type planCase struct {
	name, schema, fields, frame  string
	prior, planned, config, want string
}

const (
	inTemplate    = "template = { % }"
	inContainer   = "template = { containers = { % } }"
	inV1Container = "template = { spec = { containers = { % } } }"
	inV1Metadata  = "template = { metadata = { % } }"
	inMetadata    = "metadata = { % }"
)

func framed(frame, source string) string { return strings.Replace(cmp.Or(frame, "%"), "%", source, 1) }

func wantValue(t *testing.T, got, want cty.Value) {
	t.Helper()
	if diff := gocmp.Diff(lines(want), lines(got)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// testPlans also checks that the rule is the one that fires, and that nothing
// does once it is disabled.
func testPlans(t *testing.T, rule Rule, cases []planCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			value := func(source string) cty.Value { return s.value(t, framed(c.frame, source)) }
			r, prior, planned, config := s.resourceWith(t, c.fields), value(c.prior), value(c.planned), value(cmp.Or(c.config, c.planned))
			got := r.Plan(prior, config, planned)
			switch c.want {
			case shows:
				wantValue(t, got.Value, planned)
				return
			case noChange:
				wantValue(t, got.Value, prior)
			default:
				wantValue(t, got.Value, value(c.want))
			}
			fired := func(result Result) bool {
				return slices.ContainsFunc(result.Hits, func(hit explain.Hit) bool { return hit.Rule == rule.Name })
			}
			r.Disabled = []string{rule.Name}
			if !fired(got) || fired(r.Plan(prior, config, planned)) {
				t.Errorf("%s should fire unless disabled; hits: %v", rule.Name, got.Hits)
			}
		})
	}
}

func TestEmptyValues(t *testing.T) {
	const secret = `name = "S", value_source = { secret_key_ref = { secret = "s", version = `
	testPlans(t, emptyValues, []planCase{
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
		{name: "cpu_idle", schema: v2, frame: inContainer, prior: `resources = { cpu_idle = true }`, planned: `resources = {}`, want: shows},
		{name: "a planned zero is not made null", schema: job, frame: "template = { template = { % } }",
			prior: `timeout = "1s"`, planned: `timeout = "2s", max_retries = 0`, want: shows},
		{name: "a label with an empty value", schema: v2, frame: inTemplate, prior: `labels = { a = "" }`, planned: `labels = {}`, want: shows},
	})
}

func TestVolumeOrder(t *testing.T) {
	testPlans(t, volumeOrder, []planCase{
		{name: "cloudsql stays last", schema: v2, frame: inTemplate, want: noChange,
			prior:   `volumes = [{ name = "web" }, { name = "cloudsql" }], containers = { volume_mounts = [{ name = "web" }, { name = "cloudsql" }] }`,
			planned: `volumes = [{ name = "cloudsql" }, { name = "web" }], containers = { volume_mounts = [{ name = "cloudsql" }, { name = "web" }] }`},
		{name: "an inserted volume stays at its sensitive mark", schema: v2, frame: inTemplate, want: shows,
			prior:   `volumes = [{ name = "web" }, { name = "cloudsql" }]`,
			planned: `volumes = [{ name = "cloudsql" }, { name = "web" }, { name = "new" }]`},
		{name: "so does a moved one", schema: v2, frame: inTemplate, want: shows,
			prior:   `volumes = [{ name = "a" }, { name = "b" }, { name = "cloudsql" }]`,
			planned: `volumes = [{ name = "cloudsql" }, { name = "b" }, { name = "a" }]`},
		{name: "an unknown name leaves the order open", schema: v2, frame: inTemplate,
			prior:   `volumes = [{ name = "web" }, { name = "cloudsql" }]`,
			planned: `volumes = [{ name = "cloudsql" }, { name = unknown }]`, want: `volumes = unknown`},
	})
}

func TestCloudSQLMount(t *testing.T) {
	const volume, mount = `volumes = { name = "cloudsql" }, `, `volume_mounts = { name = "cloudsql", mount_path = "/cloudsql" }`
	testPlans(t, cloudSQLMount, []planCase{
		{name: "added by the server", schema: v2, frame: inTemplate, want: noChange,
			prior: volume + `containers = { ` + mount + ` }`, planned: volume + `containers = {}`},
		{name: "follows its container", schema: v2, frame: inTemplate,
			prior:   volume + `containers = { name = "app", ` + mount + ` }`,
			planned: volume + `containers = [{ name = "proxy" }, { name = "app" }]`,
			want:    volume + `containers = [{ name = "proxy" }, { name = "app", ` + mount + ` }]`},
		{name: "with its volume", schema: v2, frame: inTemplate, want: shows,
			prior: volume + `containers = { ` + mount + ` }`, planned: `containers = {}`},
		{name: "moved to a sidecar", schema: v2, frame: inTemplate, want: shows,
			prior: volume + `containers = [{ ` + mount + ` }, {}]`, planned: volume + `containers = [{}, { ` + mount + ` }]`},
		{name: "at another path", schema: v2, frame: inTemplate, want: shows,
			prior: volume + `containers = { volume_mounts = { name = "cloudsql", mount_path = "/db" } }`, planned: volume + `containers = {}`},
	})
}

func TestQuantities(t *testing.T) {
	const limits = "template = { containers = { resources = { limits = { % } } } }"
	testPlans(t, quantities, []planCase{
		{name: "respelt", schema: v2, frame: limits, prior: `cpu = "2", memory = "1024Mi"`, planned: `cpu = "2000m", memory = "1Gi"`, want: noChange},
		{name: "decimal against binary", schema: v2, frame: limits, prior: `memory = "1G"`, planned: `memory = "1Gi"`, want: shows},
		{name: "size limit", schema: pool, frame: "template = { volumes = { empty_dir = { % } } }",
			prior: `size_limit = "512Mi"`, planned: `size_limit = "0.5Gi"`, want: noChange},
	})
}

func TestServerDefaults(t *testing.T) {
	const limits = "template = { containers = { resources = { limits = { % } } } }"
	const account = `template = { spec = { service_account_name = "42-compute@developer.gserviceaccount.com" } }`
	const port = `ports = { name = "http1", container_port = 8080 }`
	testPlans(t, serverDefaults, []planCase{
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

func TestServerKeys(t *testing.T) {
	testPlans(t, serverKeys, []planCase{
		{name: "bookkeeping", schema: v1Oldest, frame: inMetadata, planned: `annotations = { a = "b" }`, want: noChange,
			prior: `annotations = { a = "b", "run.googleapis.com/operation-id" = "1", "run.googleapis.com/ingress" = "all" }`},
		{name: "settings", schema: v1Oldest, frame: inMetadata, planned: `annotations = {}`, want: shows,
			prior: `annotations = { "run.googleapis.com/ingress" = "internal", "run.googleapis.com/urls-x" = "1", "run.googleapis.com/iap-enabled" = "true" }`},
	})
}

func TestMappingLabels(t *testing.T) {
	const provider = `terraform_labels = { p = "1" }, `
	testPlans(t, mappingLabels, []planCase{
		{name: "default labels", schema: mapping, frame: inMetadata, want: noChange,
			prior: `effective_labels = {}`, planned: provider + `effective_labels = { p = "1" }`},
		{name: "an own label that is live", schema: mapping, frame: inMetadata, want: noChange,
			prior: `effective_labels = { a = "1" }`, planned: provider + `labels = { a = "1" }, effective_labels = { a = "1", p = "1" }`},
		{name: "an own label changed", schema: mapping, frame: inMetadata, want: shows,
			prior: `effective_labels = { a = "1" }`, planned: `labels = { a = "2" }, effective_labels = { a = "2" }`},
		{name: "an own label removed", schema: mapping, frame: inMetadata, want: shows,
			prior: `labels = { a = "1" }, effective_labels = { a = "1" }`, planned: `effective_labels = {}`},
		{name: "own labels unknown", schema: mapping, frame: inMetadata, prior: `effective_labels = {}`,
			planned: `labels = unknown, effective_labels = { p = "1" }`, want: `labels = unknown, effective_labels = unknown`},
		{name: "server keys on an old pin", schema: "domain_mapping@3.0.0", frame: inMetadata, want: noChange,
			prior: `annotations = { a = "b", "serving.knative.dev/creator" = "x" }`, planned: `annotations = { a = "b" }`},
	})
}

func TestMappingSpec(t *testing.T) {
	const spec = "spec = { % }"
	testPlans(t, mappingSpec, []planCase{
		{name: "imported", schema: mapping, frame: spec, prior: `certificate_mode = ""`, planned: `certificate_mode = "AUTOMATIC", force_override = true`, want: noChange},
		{name: "from none", schema: mapping, frame: spec, prior: `certificate_mode = "NONE"`, planned: `certificate_mode = "AUTOMATIC"`, want: shows},
		{name: "to none", schema: mapping, frame: spec, prior: `certificate_mode = ""`, planned: `certificate_mode = "NONE"`, want: shows},
	})
}

func TestLaunchStage(t *testing.T) {
	testPlans(t, launchStage, []planCase{
		{name: "matured", schema: job, prior: `launch_stage = "GA"`, planned: `launch_stage = "BETA"`, want: noChange},
		{name: "raised", schema: job, prior: `launch_stage = "BETA"`, planned: `launch_stage = "GA"`, want: shows},
		{name: "no such stage", schema: job, prior: `launch_stage = "GA"`, planned: `launch_stage = "DEPRECATED"`, want: shows},
	})
}

func TestClientMarks(t *testing.T) {
	testPlans(t, clientMarks, []planCase{
		{name: "v2", schema: v2, prior: `client = "gcloud", client_version = "1"`, want: noChange},
		{name: "configured", schema: v2, prior: `client = "gcloud"`, planned: `client = "terraform"`, want: shows},
		{name: "v1", schema: v1, frame: inV1Metadata, planned: `labels = {}`, want: noChange,
			prior: `annotations = { "run.googleapis.com/client-name" = "gcloud" }, labels = { "client.knative.dev/nonce" = "x" }`},
	})
}

func TestDeployLabels(t *testing.T) {
	const own = "template = { labels = { % } }"
	testPlans(t, deployLabels, []planCase{
		{name: "Cloud Deploy", schema: v2, frame: own, prior: `managed-by = "google-cloud-deploy", location = "x", release-id = "1"`, want: noChange},
		{name: "general names alone", schema: v2, frame: own, prior: `managed-by = "us", location = "x", project-id = "p"`, want: shows},
		{name: "a copy", schema: v2, frame: `effective_labels = { a = "1", b = "1" }, ` + own, prior: `a = "1", b = "2"`, want: `a = "1"`},
		{name: "on the resource before upstream 5", schema: v2Old, prior: `labels = { commit-sha = "1", a = "1" }`, want: `labels = { commit-sha = "1" }`},
		{name: "not from then on", schema: v2, prior: `labels = { commit-sha = "1" }`, want: shows},
	})
}

func TestContainerName(t *testing.T) {
	const image = `image = "r.example:443/x/app:v1@sha256:0"`
	testPlans(t, containerName, []planCase{
		{name: "generated", schema: v2, frame: inContainer, prior: image + `, name = "app-1"`, planned: image, want: noChange},
		{name: "chosen", schema: v2, frame: inContainer, prior: image + `, name = "web-1"`, planned: image, want: shows},
		{name: "for the configured image", schema: v2, fields: "image", frame: inContainer, prior: `image = "other", name = "app-1"`, planned: image, want: noChange},
	})
}

func TestRevisionName(t *testing.T) {
	testPlans(t, revisionName, []planCase{
		{name: "inherited", schema: v2, frame: inTemplate, prior: `revision = "a-1"`, want: noChange},
		{name: "whoever names revisions", schema: v1, frame: "autogenerate_revision_name = unknown, " + inV1Metadata, prior: `name = "a-1"`, want: `name = "a-1"`},
		{name: "configured", schema: v2, frame: inTemplate, prior: `revision = "a-1"`, planned: `revision = "a-2"`, want: shows},
	})
}

func TestHitsHoldNoKeys(t *testing.T) {
	s := schemaOf(t, v2)
	planned := s.value(t, `template = { labels = {} }`)
	got := s.resourceWith(t, "label.*").Plan(s.value(t, `template = { labels = { private = "1" } }`), planned, planned)
	if want := []explain.Hit{{Rule: "ignore", Path: "template[0].labels"}}; !slices.Equal(got.Hits, want) {
		t.Errorf("got %v, want %v", got.Hits, want)
	}
}
