package normalize

import (
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"pgregory.net/rapid"

	"runshim/normalize/value"
)

// protectedService returns a service whose provider has the block, after its creation.
func protectedService(t *testing.T, lists, container string) service {
	s := newService(t, lists)
	s.HasBlock = true
	s.apply(s.with(container))
	return s
}

func TestAnUnlistedChangeAfterThePlanSurvivesOneApply(t *testing.T) {
	s := protectedService(t, "", image1)
	p := s.plan(s.with(image1 + `, args = ["a"]`))
	s.deploy("working_dir", "/theirs")
	s.applySaved(p)
	s.wantLive("working_dir", "/theirs")
	s.applySaved(s.wantChanges(image1+`, args = ["a"]`, "working_dir"))
	s.wantLive("working_dir", "")
}

func TestAnEditThatOnlyAStaleStateHasIsPlannedAgain(t *testing.T) {
	const config = image2 + `, working_dir = "/a"`
	s := protectedService(t, pipeline, image1)
	s.deploy("image", "app:2")
	s.refresh()
	s.deploy("image", "app:3")
	if out := s.applySaved(s.planWithoutRefresh(s.with(config))); !out.says("not live yet") {
		t.Errorf("warnings: %v", out.Warnings)
	}
	s.wantLive("image", "app:3")
	s.applySaved(s.wantChanges(config, "image"))
	s.wantLive("image", "app:2")
}

func TestAWriterThatNeverRests(t *testing.T) {
	s := protectedService(t, "", image1)
	others := 0
	var restless func()
	restless = func() {
		others++
		s.store(s.object)
		s.beforeWrite = restless
	}
	s.beforeWrite, s.sent = restless, nil
	if out := s.apply(s.with(image2)); !out.stops("Nothing was written") || s.sent != nil || others != tries {
		t.Errorf("after %d other writes: %v", others, out.Stop)
	}
	s.wantChanges(image2, "image")
}

func TestWhatBelongsTogetherInAWrite(t *testing.T) {
	const (
		logs    = `volumes = { name = "logs" }`
		mount   = `volume_mounts = { name = "logs", mount_path = "/l" }`
		aliases = `metadata = { annotations = { "run.googleapis.com/secrets" = %q } }`
	)
	for _, c := range []struct{ name, schema, state, config, live, want string }{
		{"a new image does not inherit a base image", v2, `containers = { image = "a" }`, `containers = { image = "b" }`,
			`containers = { image = "c", base_image_uri = "go" }`, `containers = { image = "b" }`},
		{"nor on v1", v1, `spec = { containers = { image = "a" } }`, `spec = { containers = { image = "b" } }`,
			`metadata = { annotations = { "run.googleapis.com/base-images" = "go" } }, spec = { containers = { image = "c" } }`, `spec = { containers = { image = "b" } }`},
		{"a deployed image keeps its own", v2, `containers = { image = "a" }`, `containers = { image = "a", args = ["x"] }`,
			`containers = { image = "c", base_image_uri = "go" }`, `containers = { image = "c", base_image_uri = "go", args = ["x"] }`},
		{"their mount goes with a deleted volume", v2, logs + `, containers = {}`, `containers = {}`, logs + `, containers = { ` + mount + ` }`, `containers = {}`},
		{"a new mount brings its volume back", v2, logs + `, containers = {}`, logs + `, containers = { ` + mount + ` }`, `containers = {}`, logs + `, containers = { ` + mount + ` }`},
		{"aliases of secrets", v1, fmt.Sprintf(aliases, "a:1,b:1"), fmt.Sprintf(aliases, "b:1,c:1"), fmt.Sprintf(aliases, "a:1,b:1,d:1"), fmt.Sprintf(aliases, "b:1,c:1,d:1")},
		{"a default that they changed is sent", v2, `timeout = "300s"`, `session_affinity = true`, `timeout = "9s"`, `timeout = "9s", session_affinity = true`},
		{"their sidecar stays first", v2, `containers = { name = "app" }`, `containers = { name = "app", args = ["x"] }`,
			`containers = [{ name = "proxy" }, { name = "app" }]`, `containers = [{ name = "proxy" }, { name = "app", args = ["x"] }]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := schemaOf(t, c.schema)
			read := func(source string) *value.Value { return s.value(t, framed(inTemplate, source)) }
			w := &world{t: t, schema: s, Resource: s.resourceWith("")}
			w.HasBlock = true
			w.store(read(c.state))
			w.state = w.object
			p := w.plan(read(c.config))
			w.store(read(c.live))
			w.applySaved(p)
			wantValue(t, w.sent.Get("template"), read(c.want).Get("template"))
		})
	}
}

// leaves returns the path of each text, number and switch that a request can set, but for
// the names that entries go by.
func leaves(at value.Path, v *value.Value, block string) []value.Path {
	var paths []value.Path
	for i, part := range v.Parts() {
		name, partAt := block, at.Join(v.StepTo(i))
		if v.Type().IsObjectType() {
			if name = part.Key(); isFixed(block, name) || slices.Contains(notFreelySet, name) {
				continue
			}
		}
		if part.Type().IsPrimitiveType() {
			paths = append(paths, partAt)
		}
		paths = append(paths, leaves(partAt, part, name)...)
	}
	return paths
}

// notFreelySet are the attributes that name an entry, that are not stored, or that an update
// treats in a way of its own, which has its own test.
var notFreelySet = []string{
	"name", "mount_path", "revision", "deletion_protection", "deletion_policy", "autogenerate_revision_name", "base_image_uri", "source_code",
	"start_execution_token", "run_execution_token",
}

// settingOf returns the start of a path that docs/safety.md counts as one setting.
func settingOf(at value.Path) value.Path {
	for i, step := range at {
		switch {
		case step.Name == "env" || slices.Contains([]string{"volumes", "vpc_access", "binary_authorization"}, step.Name) || matches(".*_probe", step.Name):
			return at[:i+2]
		case step.Name == "traffic" || step.Name == "instance_splits":
			return at[:i+1]
		}
	}
	return at
}

// TestEveryPathSurvivesAnApply has the user edit one path of a random resource. Someone else
// writes another after the plan, and a third between runshim's read and its write.
func TestEveryPathSurvivesAnApply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := schemas()[below(t, len(schemas()))]
		if s.shape.Mapping {
			return
		}
		config := s.decoded(distinct(drawValue(t, s.ty, "", "")))
		paths := leaves(nil, config, "")
		w := &world{t: t, schema: s, Resource: s.resourceWith([]string{"", "allow: *", "share: *", "enforce: *"}[below(t, 4)])}
		w.HasBlock = true
		w.apply(config)

		want := map[string]string{}
		change := func(resource *value.Value, at value.Path, n int64) *value.Value {
			next := cty.NumberIntVal(1000 + n)
			if config.At(at).Type() == cty.Bool {
				next = cty.BoolVal(config.At(at).IsEmpty())
			}
			want[at.String()] = s.part(at, next).Text()
			return resource.With(at, s.part(at, next))
		}
		ours, first, second := paths[below(t, len(paths))], paths[below(t, len(paths))], paths[below(t, len(paths))]
		t.Log(s, ours, first, second)
		p := w.plan(change(config, ours, 1))
		planned := want[ours.String()]
		w.store(change(w.object, first, 2))
		w.beforeWrite = func() { w.store(change(w.object, second, 3)) }
		if out := w.applySaved(p); out.Stop != nil || w.beforeWrite != nil {
			t.Fatalf("nothing was written: %v", out.Stop)
		}
		want[ours.String()] = planned
		for _, at := range paths {
			text, changed := want[at.String()]
			if !changed {
				text = config.At(at).Text()
			}
			isOthers := !at.Equal(ours) && settingOf(at).Equal(settingOf(ours))
			if got := w.object.At(at); got.Text() != text && !isOthers && (changed || !got.IsEmpty() || !config.At(at).IsEmpty()) {
				t.Fatalf("%s is %q, want %q", at, got.Text(), text)
			}
		}
	})
}
