package normalize

import (
	"cmp"
	"testing"

	"runshim/normalize/value"
)

func TestApply(t *testing.T) {
	const (
		stage   = `"run.googleapis.com/launch-stage" = "BETA"`
		port    = `ports = { container_port = 8080 }`
		sidecar = `template = { containers = [{ name = "proxy" }, { name = "app", ` + port + ` }] }`
	)
	for _, c := range []struct {
		name, schema, fields, frame string
		// Upstream plans the configuration unless planned is given. Live defaults to
		// the state, and the prior state that is sent to the live one.
		state, config, planned, live, want, wantPrior string
	}{
		{name: "the configured stage", schema: v2,
			state: `launch_stage = "GA"`, config: `launch_stage = "BETA", description = "x"`, want: `launch_stage = "BETA", description = "x"`},
		{name: "the configured stage on v1", schema: v1Old, frame: inMetadata,
			config: `labels = { a = "1" }, annotations = { ` + stage + ` }`, want: `labels = { a = "1" }, annotations = { ` + stage + ` }`},
		{name: "a default is not sent", schema: v2, frame: inTemplate,
			state: `scaling = { min_instance_count = 1, max_instance_count = 100 }`, config: `scaling = { min_instance_count = 2 }`,
			want: `scaling = { min_instance_count = 2 }`, wantPrior: `scaling = { min_instance_count = 1 }`},
		{name: "a block of zeros is", schema: v2, frame: inTemplate,
			config: `timeout = "1s", scaling = { min_instance_count = 0 }`, want: `timeout = "1s", scaling = { min_instance_count = 0 }`},
		{name: "an inherited name goes", schema: v2,
			state: `template = { revision = "a-1" }`, config: `description = "x", template = {}`, want: `description = "x", template = {}`, wantPrior: `template = {}`},
		{name: "also under ignore_changes", schema: v2, frame: inTemplate,
			state: `revision = "a-1"`, config: `revision = "mine"`, planned: `revision = "a-1", timeout = "1s"`, want: `timeout = "1s"`, wantPrior: ` `},
		{name: "and under a list", schema: v2, fields: "template.revision", frame: inTemplate,
			state: `revision = "mine"`, config: `revision = "mine", timeout = "1s"`, want: `timeout = "1s"`, wantPrior: ` `},
		{name: "a configured name stays", schema: v2, frame: inTemplate,
			state: `revision = "a-1"`, config: `revision = "a-1", timeout = "1s"`, want: `revision = "a-1", timeout = "1s"`},
		{name: "a name that was used before goes without a deploy's marks", schema: v2,
			state:  `client = "gcloud", template = { revision = "a-2", labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app" } }`,
			config: `template = { revision = "mine", containers = { image = "app" } }`,
			want:   `client = "gcloud", template = { revision = "mine", containers = { image = "app" } }`, wantPrior: `client = "gcloud", template = { revision = "a-2", containers = { image = "app" } }`},
		{name: "on v1 from the prior state too", schema: v1, frame: inV1Metadata,
			state: `name = "a-1"`, planned: `name = "a-1", labels = { a = "1" }`, config: `labels = { a = "1" }`, want: `labels = { a = "1" }`, wantPrior: ` `},
		{name: "upstream's own naming", schema: v1, frame: "autogenerate_revision_name = true, " + inV1Metadata,
			state: `name = "a-1"`, planned: `name = "a-1", labels = { a = "1" }`, config: `labels = { a = "1" }`, want: `name = "a-1", labels = { a = "1" }`},
		{name: "a sidecar does not inherit the port", schema: v2,
			state: `template = { containers = { name = "app", ` + port + ` } }`, config: sidecar,
			planned: `template = { containers = [{ name = "proxy", ` + port + ` }, { name = "app", ` + port + ` }] }`,
			want:    sidecar, wantPrior: `template = { containers = { name = "app" } }`},
		{name: "a newer deploy", schema: v2List, fields: "image, env.D*",
			state:     `template = { containers = { image = "app:1", ` + env("D1=1 D2=1 D3=1") + ` } }`,
			config:    `template = { containers = { image = "app:0", ` + env("D1=mine A=1") + ` } }`,
			live:      `client = "gcloud", effective_labels = { x = "1" }, template = { revision = "a-2", labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("D4=2 D3=2") + ` } }`,
			want:      `client = "gcloud", effective_labels = { x = "1" }, template = { labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("A=1 D3=2 D4=2") + ` } }`,
			wantPrior: `client = "gcloud", effective_labels = { x = "1" }, template = { labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("D3=2 D4=2") + ` } }`},
		{name: "the live resource version", schema: v1, fields: "image", frame: inMetadata,
			state: `resource_version = "1"`, planned: `resource_version = "1", namespace = "p"`, live: `resource_version = "2"`, want: `resource_version = "2", namespace = "p"`},
		{name: "a planned removal of a label arrives", schema: v2, fields: "image",
			state: `terraform_labels = { a = "1" }, effective_labels = { a = "1" }`, planned: `effective_labels = {}`, want: `effective_labels = {}`},
		{name: "a stale copy goes", schema: v2,
			state:     `effective_labels = { a = "1", b = "1" }, template = { labels = { a = "1", b = "1" } }`,
			planned:   `effective_labels = { a = "2", b = "1" }, template = {}`,
			want:      `effective_labels = { a = "2", b = "1" }, template = { labels = { b = "1" } }`,
			wantPrior: `effective_labels = { a = "1", b = "1" }, template = { labels = { b = "1" } }`},
		{name: "a name for another image goes", schema: v2, frame: inContainer,
			state: `name = "app-1", image = "app"`, config: `image = "web"`, want: `image = "web"`, wantPrior: `image = "app"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			read := func(source string) *value.Value { return s.value(t, framed(c.frame, source)) }
			r, state, config, planned := s.resourceWith(c.fields), read(c.state), read(c.config), read(cmp.Or(c.planned, c.config))
			plan := r.OnPlan(PlanCall{State: state, Config: config, Planned: planned})
			planned = s.decoded(cmp.Or(plan.Value, planned))
			var sent *value.Value
			out := r.applyThrough(Remote{
				Read: func(*value.Value, bool) (*value.Value, error) { return read(cmp.Or(c.live, c.state)), nil },
				Write: func(sending WriteRequest) WriteResult {
					wantValue(t, sending.Prior, read(cmp.Or(c.wantPrior, c.live, c.state)))
					sent = s.decoded(sending.Planned)
					return WriteResult{State: sent}
				},
			}, ApplyCall{State: state, Config: config, Planned: planned, PlannedPrivate: plan.Private})
			wantValue(t, sent, read(c.want))
			// If the server stores what is sent, Terraform gets what it planned.
			wantValue(t, cmp.Or(out.Value, sent), planned.With(s.shape.Version, sent.At(s.shape.Version)))
		})
	}
}

func TestApplyKeepsTheServersAnswers(t *testing.T) {
	s := schemaOf(t, v2)
	const volumes = `, template = { volumes = [{ name = "cloudsql" }, { name = "a" }] }`
	r, state, config := s.resourceWith("label.a"), s.value(t, `launch_stage = "GA", effective_labels = { a = "1" }`), s.value(t, `launch_stage = "BETA"`+volumes)
	planned := s.value(t, `uri = unknown, launch_stage = "GA", effective_labels = { a = "1" }`+volumes)
	out := r.applyThrough(Remote{
		Read: func(*value.Value, bool) (*value.Value, error) {
			return s.value(t, `effective_labels = { a = "2" }`), nil
		},
		Write: func(WriteRequest) WriteResult {
			return WriteResult{State: s.value(t, `uri = "u", launch_stage = "BETA", effective_labels = { a = "2", s = "1" }, template = { volumes = [{ name = "a" }, { name = "cloudsql" }] }`)}
		},
	}, ApplyCall{State: state, Config: config, Planned: planned, PlannedPrivate: r.OnPlan(PlanCall{State: state, Config: config, Planned: planned}).Private})
	wantValue(t, out.Value, s.value(t, `uri = "u", launch_stage = "GA", effective_labels = { a = "1", s = "1" }`+volumes))
}
