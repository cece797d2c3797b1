package normalize

import (
	"cmp"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestRead(t *testing.T) {
	const volumes = "template = { volumes = [%] }"
	for _, c := range []struct{ name, schema, frame, prior, fresh, want string }{
		{"prior order", v2, volumes, `{ name = "cloudsql" }, { name = "a" }`, `{ name = "a" }, { name = "new" }, { name = "cloudsql" }`,
			`{ name = "cloudsql" }, { name = "a" }, { name = "new" }`},
		{"an entry stays at its sensitive mark", v2, volumes, `{ name = "a" }, { name = "b" }`, `{ name = "new" }, { name = "b" }`,
			`{ name = "new" }, { name = "b" }`},
		{"mounts by path", v2, "template = { containers = { volume_mounts = [%] } }",
			`{ name = "a", mount_path = "/1" }, { name = "a", mount_path = "/2" }`, `{ name = "a", mount_path = "/2" }, { name = "a", mount_path = "/1" }`,
			`{ name = "a", mount_path = "/1" }, { name = "a", mount_path = "/2" }`},
		{"variables", v2List, inContainer, env("A=1 B=1"), env("D=1 B=2 A=1"), env("A=1 B=2 D=1")},
		{"a repeated variable", v2List, inContainer, env("B=1 A=1 A=2"), env("A=2 A=1 B=1"), env("A=2 A=1 B=1")},
		{"spelling", v2, "template = { containers = { resources = { limits = { % } } } }",
			`cpu = "2000m", memory = "1G"`, `cpu = "2", memory = "1Gi"`, `cpu = "2000m", memory = "1Gi"`},
		{"a deploy is not hidden", v2, "", `template = { containers = { image = "1" } }`,
			`client = "gcloud", template = { containers = { image = "2" } }`, `client = "gcloud", template = { containers = { image = "2" } }`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			value := func(source string) cty.Value { return s.value(t, framed(c.frame, source)) }
			wantValue(t, s.resourceWith(t, "image").Read(value(c.prior), value(c.fresh)).Value, value(c.want))
		})
	}
}

func TestApply(t *testing.T) {
	for _, c := range []struct {
		name, schema, fields, frame string
		// Live defaults to the prior state, and so does the prior state that is sent.
		prior, config, planned, live, want, wantPrior string
	}{
		{name: "the configured stage", schema: v2,
			prior: `launch_stage = "GA"`, config: `launch_stage = "BETA"`, planned: `launch_stage = "GA"`, want: `launch_stage = "BETA"`},
		{name: "a changed template loses its name", schema: v2, frame: inTemplate,
			prior: `revision = "a-1"`, config: `timeout = "1s"`, planned: `revision = "a-1", timeout = "1s"`, want: `timeout = "1s"`, wantPrior: ` `},
		{name: "also under ignore_changes", schema: v2, frame: inTemplate,
			prior: `revision = "a-1"`, config: `revision = "mine"`, planned: `revision = "a-1", timeout = "1s"`, want: `timeout = "1s"`, wantPrior: ` `},
		{name: "a configured name stays", schema: v2, frame: inTemplate,
			prior: `revision = "a-1"`, config: `revision = "a-1"`, planned: `revision = "a-1", timeout = "1s"`, want: `revision = "a-1", timeout = "1s"`},
		{name: "on v1 from the prior state too", schema: v1, frame: inV1Metadata,
			prior: `name = "a-1"`, planned: `name = "a-1", labels = { a = "1" }`, config: `labels = { a = "1" }`, want: `labels = { a = "1" }`, wantPrior: ` `},
		{name: "upstream's own naming", schema: v1, frame: "autogenerate_revision_name = true, " + inV1Metadata,
			prior: `name = "a-1"`, planned: `name = "a-1", labels = { a = "1" }`, config: `labels = { a = "1" }`, want: `name = "a-1", labels = { a = "1" }`},
		{name: "an unchanged template goes back as it is live", schema: v2List, frame: `template = { revision = "a-1", containers = { % } }`,
			prior: env("A=1 B=1"), planned: env("A=1 B=1"), live: env("B=1 A=1"), want: env("B=1 A=1")},
		{name: "a newer deploy", schema: v2List, fields: "image, env.D*",
			prior:     `template = { containers = { image = "app:1", ` + env("D1=1 D2=1 D3=1") + ` } }`,
			config:    `template = { containers = { image = "app:0", ` + env("D1=mine A=1") + ` } }`,
			planned:   `template = { containers = { image = "app:1", ` + env("D1=1 A=1 D2=1 D3=1") + ` } }`,
			live:      `client = "gcloud", effective_labels = { x = "1" }, template = { revision = "a-2", labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("D4=2 D3=2") + ` } }`,
			want:      `client = "gcloud", effective_labels = { x = "1" }, template = { labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("D1=mine A=1 D3=2 D4=2") + ` } }`,
			wantPrior: `client = "gcloud", effective_labels = { x = "1" }, template = { labels = { commit-sha = "2" }, containers = { name = "app-1", image = "app:2", ` + env("D4=2 D3=2") + ` } }`},
		{name: "the live resource version", schema: v1, fields: "image", frame: inMetadata,
			prior: `resource_version = "1"`, planned: `resource_version = "1"`, live: `resource_version = "2"`, want: `resource_version = "2"`, wantPrior: `resource_version = "2"`},
		{name: "a planned removal of a label arrives", schema: v2, fields: "image",
			prior: `terraform_labels = { a = "1" }, effective_labels = { a = "1" }`, planned: `effective_labels = {}`, want: `effective_labels = {}`},
		{name: "a stale copy goes", schema: v2,
			prior:   `effective_labels = { a = "1", b = "1" }, template = { labels = { a = "1", b = "1" } }`,
			planned: `effective_labels = { a = "2", b = "1" }, template = { labels = { a = "1", b = "1" } }`,
			want:    `effective_labels = { a = "2", b = "1" }, template = { labels = { b = "1" } }`},
		{name: "a name for another image goes", schema: v2, frame: inContainer,
			prior: `name = "app-1", image = "app"`, config: `image = "web"`, planned: `name = "app-1", image = "web"`, want: `image = "web"`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			value := func(source string) cty.Value { return s.value(t, framed(c.frame, source)) }
			config := s.value(t, ``)
			if c.config != "" {
				config = value(c.config)
			}
			r, prior, planned := s.resourceWith(t, c.fields), value(c.prior), value(c.planned)
			if c.live != "" && !r.WantsLive(prior, config, planned) {
				t.Error("the live object is not asked for")
			}
			update := r.Apply(prior, config, planned, value(cmp.Or(c.live, c.prior)))
			wantValue(t, update.Planned, value(c.want))
			wantValue(t, update.Prior, value(cmp.Or(c.wantPrior, c.prior)))

			// If the server stores what is sent, Terraform gets what it planned.
			want := planned
			if at := shapes[s.resource].resourceVersion; at != nil {
				want = put(planned, edit{at, get(update.Planned, at)}, absent)
			}
			wantValue(t, r.Applied(planned, update.Planned, update.Planned).Value, want)
		})
	}
}

func TestAppliedKeepsTheServersAnswers(t *testing.T) {
	s := schemaOf(t, v2)
	planned := s.value(t, `uri = unknown, launch_stage = "GA", effective_labels = { a = "1" }, template = { volumes = [{ name = "cloudsql" }, { name = "a" }] }`)
	sent := s.value(t, `uri = unknown, launch_stage = "BETA", effective_labels = { a = "2" }, template = { volumes = [{ name = "cloudsql" }, { name = "a" }] }`)
	applied := s.value(t, `uri = "u", launch_stage = "BETA", effective_labels = { a = "2", s = "1" }, template = { volumes = [{ name = "a" }, { name = "cloudsql" }] }`)
	wantValue(t, s.resourceWith(t, "").Applied(planned, sent, applied).Value,
		s.value(t, `uri = "u", launch_stage = "GA", effective_labels = { a = "1", s = "1" }, template = { volumes = [{ name = "cloudsql" }, { name = "a" }] }`))
}
