package normalize

import (
	"cmp"
	"testing"

	"runshim/normalize/value"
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
			read := func(source string) *value.Value { return s.value(t, framed(c.frame, source)) }
			out := s.resourceWith("image").OnRead(ReadCall{State: read(c.prior), Fresh: read(c.fresh)})
			wantValue(t, cmp.Or(out.Value, read(c.fresh)), read(c.want))
		})
	}
}
