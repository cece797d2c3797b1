package normalize

import "testing"

func TestIgnoreImage(t *testing.T) {
	const containers = "template = { containers = [%] }"
	testPlans(t, "ignore", []planCase{
		{name: "by name", schema: v2, fields: "image", frame: containers,
			prior:   `{ name = "a", image = "a2" }, { name = "b", image = "b2" }`,
			planned: `{ name = "b", image = "b1" }, { name = "new", image = "n" }, { name = "a", image = "a1" }`,
			want:    `{ name = "b", image = "b2" }, { name = "new", image = "n" }, { name = "a", image = "a2" }`},
		{name: "one container", schema: v2, fields: "image.a", frame: containers,
			prior:   `{ name = "a", image = "a2" }, { name = "b", image = "b2" }`,
			planned: `{ name = "a", image = "a1" }, { name = "b", image = "b1" }`,
			want:    `{ name = "a", image = "a2" }, { name = "b", image = "b1" }`},
		{name: "a sidecar ahead of an unnamed container", schema: v2, fields: "image", frame: containers,
			prior:   `{ image = "app:2" }`,
			planned: `{ name = "proxy", image = "p" }, { image = "app:1" }`,
			want:    `{ name = "proxy", image = "p" }, { image = "app:2" }`},
		{name: "that sidecar removed", schema: v2, fields: "image", frame: containers,
			prior: `{ name = "proxy", image = "p" }, { image = "app:2" }`, planned: `{ image = "app:1" }`, want: `{ image = "app:2" }`},
		{name: "v1 lends the sidecar's name", schema: v1, fields: "image", frame: "template = { spec = { containers = [%] } }",
			prior:  `{ name = "proxy", image = "p" }, { image = "app:2" }`,
			config: `{ image = "app:1" }`, planned: `{ name = "proxy", image = "app:1" }`, want: `{ name = "proxy", image = "app:2" }`},
		{name: "a container gets a name", schema: v2, fields: "image", frame: containers,
			prior:   `{ name = "app-1", image = "app:2" }`,
			planned: `{ name = "app", image = "app:1" }, { name = "proxy", image = "p" }`,
			want:    `{ name = "app", image = "app:2" }, { name = "proxy", image = "p" }`},
		{name: "after a name generated for an earlier image", schema: v2, fields: "image", frame: containers,
			prior:   `{ name = "hello-1", image = "app:2" }`,
			planned: `{ name = "app", image = "hello" }, { name = "proxy", image = "p" }`,
			want:    `{ name = "app", image = "app:2" }, { name = "proxy", image = "p" }`},
		{name: "numbered names that the user gave", schema: v2, fields: "image", frame: containers,
			prior: `{ name = "app" }, { name = "worker-1", image = "a" }`, planned: `{ name = "app" }, { name = "worker-2", image = "b" }`, want: shows},
		{name: "another name and another program is another sidecar", schema: v2, fields: "image", frame: containers,
			prior: `{ name = "app" }, { name = "a", image = "a" }`, planned: `{ name = "app" }, { name = "b", image = "b" }`, want: shows},
		{name: "a renamed sidecar", schema: v2, fields: "image", frame: containers,
			prior: `{ name = "app" }, { name = "a", image = "a:2" }`, planned: `{ name = "app" }, { name = "b", image = "a:1" }`, want: `{ name = "app" }, { name = "b", image = "a:2" }`},
		{name: "the only container is renamed", schema: v2, fields: "image.a", frame: containers,
			prior: `{ name = "a", image = "app:2" }`, planned: `{ name = "b", image = "hello" }`, want: `{ name = "b", image = "app:2" }`},
		{name: "the one that takes the port", schema: v2, fields: "image", frame: containers,
			prior:   `{ image = "app:2" }`,
			planned: `{ name = "proxy", image = "p" }, { name = "app", image = "hello", ports = {} }`,
			want:    `{ name = "proxy", image = "p" }, { name = "app", image = "app:2", ports = {} }`},
		{name: "unless it hands the port to a sidecar", schema: v2, fields: "image", frame: containers,
			prior:   `{ image = "app:2" }`,
			planned: `{ name = "proxy", image = "p", ports = {} }, { image = "app:1" }`,
			want:    `{ name = "proxy", image = "p", ports = {} }, { image = "app:2" }`},
		{name: "an unknown image", schema: v2, fields: "image", frame: containers, prior: `{ image = "a" }`, planned: `{ image = unknown }`, want: noChange},
		{name: "an unknown name", schema: v2, fields: "image", frame: containers,
			prior: `{ name = "a", image = "a2" }`, planned: `{ name = unknown, image = "a1" }`, want: `{ name = unknown, image = unknown, base_image_uri = unknown }`},
	})
}

func TestIgnoreEnv(t *testing.T) {
	var cases []planCase
	for _, schema := range []string{v2List, v2} {
		for _, c := range []planCase{
			{name: "undeclared", prior: env("A=1 D1=live"), planned: env("A=2"), want: env("A=2 D1=live")},
			{name: "declared", prior: env("D1=live A=1"), planned: env("B=1 D1=mine A=1"), want: env("B=1 D1=live A=1")},
			{name: "not live yet", prior: env("A=1"), planned: env("D1=mine A=1"), want: shows},
			{name: "another case", prior: env("d1=live"), planned: env(""), want: shows},
			{name: "repeated", prior: env("D1=1 D1=2"), planned: env("D1=mine"), want: noChange},
			{name: "secret-backed", prior: `env = { name = "D1", value_source = { secret_key_ref = { secret = "s" } } }`, planned: env("D1=mine"), want: noChange},
			{name: "an unknown name", prior: env("D1=live"), planned: `env = { name = unknown }`, want: `env = unknown`},
		} {
			c.name, c.schema, c.fields, c.frame = schema+" "+c.name, schema, "env.D*", inContainer
			cases = append(cases, c)
		}
	}
	testPlans(t, "ignore", cases)
}

func TestIgnoreOrder(t *testing.T) {
	testPlans(t, "ignore", []planCase{
		{name: "not without it", schema: v2List, fields: "image", frame: inContainer, prior: env("A=1 B=1"), planned: env("N=1 B=1 A=1"), want: shows},
		{name: "nor once it is enforced", schema: v2List, fields: "order; enforce: order", frame: inContainer, prior: env("A=1 B=1"), planned: env("B=1 A=1"), want: shows},
		{name: "new entries last", schema: v2List, fields: "order", frame: inContainer, prior: env("A=1 B=1"), planned: env("N=1 B=1 A=2"), want: env("A=2 B=1 N=1")},
		{name: "the last of a name still wins", schema: v2List, fields: "order", frame: inContainer,
			prior: env("A=1 A=2 B=1"), planned: env("B=1 A=2 A=1"), want: env("A=2 A=1 B=1")},
		{name: "a volume keeps its own computed flag", schema: v1, fields: "order", frame: "template = { spec = { volumes = [%] } }", want: noChange,
			prior:   `{ name = "a", csi = { read_only = true } }, { name = "b", csi = { read_only = false } }`,
			config:  `{ name = "b", csi = {} }, { name = "a", csi = {} }`,
			planned: `{ name = "b", csi = { read_only = true } }, { name = "a", csi = { read_only = false } }`},
	})
}

func TestIgnoreBlocksAndKeys(t *testing.T) {
	testPlans(t, "ignore", []planCase{
		{name: "splits", schema: pool, fields: "traffic", prior: `instance_splits = [{ percent = 90 }, { percent = 10 }]`, planned: `instance_splits = { percent = 100 }`, want: noChange},
		{name: "scaled to zero", schema: v2, fields: "scaling", prior: `template = {}`, planned: `template = { scaling = { min_instance_count = 1 } }`, want: noChange},
		{name: "scaled to zero on v1", schema: v1, fields: "scaling", frame: inV1Metadata, want: noChange,
			prior: `annotations = {}`, planned: `annotations = { "autoscaling.knative.dev/minScale" = "1" }`},
		{name: "a recorded build", schema: v2, fields: "build_config", prior: `build_config = { image_uri = "x" }`, want: noChange},
		{name: "a first build", schema: v2, fields: "build_config", planned: `build_config = { image_uri = "x" }`, want: shows},
		{name: "a label in all its maps", schema: v2, fields: "label.a", want: noChange,
			prior:   `labels = { a = "2" }, terraform_labels = { a = "2" }, effective_labels = { a = "2" }`,
			planned: `labels = { a = "1" }, terraform_labels = { a = "1" }, effective_labels = { a = "1" }`},
		{name: "a label that is not live yet", schema: v2, fields: "label.a", frame: inTemplate, planned: `labels = { a = "1" }`, want: shows},
		{name: "never the list itself", schema: v2Old, fields: "annotation.*",
			prior:   `annotations = { "runshim/ignore" = "image", "a.example/b" = "1" }`,
			planned: `annotations = { "runshim/ignore" = "annotation.*" }`,
			want:    `annotations = { "runshim/ignore" = "annotation.*", "a.example/b" = "1" }`},
	})
}
