package normalize

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A service is a world with one container, whose attributes the tests give.
type service struct {
	*world
	t *testing.T
}

func newService(t *testing.T, lists string) service {
	s := schemaOf(t, v2)
	return service{&world{t: t, schema: s, Resource: s.resourceWith(lists)}, t}
}

func (s service) with(container string) *value.Value {
	return s.value(s.t, framed(inContainer, container))
}

// deploy is someone else's write of one text in the container.
func (s service) deploy(attr, text string) {
	s.store(s.object.With(s.shape.Containers().To("0."+attr), value.String(text)))
}

// fills makes the server give the container's attribute a default.
func (s service) fills(attr, text string) {
	s.alter = func(object *value.Value) *value.Value {
		if at := s.shape.Containers().To("0." + attr); object.At(at).IsEmpty() {
			return object.With(at, value.String(text))
		}
		return object
	}
}

func (s service) wantLive(attr, want string) {
	s.t.Helper()
	if got := s.object.At(s.shape.Containers().To("0." + attr)).Text(); got != want {
		s.t.Errorf("%s is %q, want %q", attr, got, want)
	}
}

func (s service) wantChanges(config string, attrs ...string) savedPlan {
	s.t.Helper()
	p := s.plan(s.with(config))
	var got []string
	for _, at := range p.changes() {
		got = append(got, strings.TrimPrefix(at, ".template.0.containers.0."))
	}
	if !slices.Equal(got, attrs) {
		s.t.Errorf("the plan changes %q, want %q", got, attrs)
	}
	return p
}

const image1, image2 = `image = "app:1"`, `image = "app:2"`

func TestAnotherWriterDuringTheApplyIsNotLearned(t *testing.T) {
	for _, when := range []string{"creation", "update", "read-back"} {
		s := newService(t, "")
		other := func() { s.deploy("working_dir", "/theirs") }
		if when != "creation" {
			s.apply(s.with(image1))
		}
		p := s.plan(s.with(image2))
		if when == "read-back" {
			var written WriteResult
			out := s.applyThrough(Remote{
				Read: s.read,
				Write: func(sending WriteRequest) WriteResult {
					written = s.write(sending.Prior, sending.Planned)
					other()
					return written
				},
			}, ApplyCall{State: p.state, Config: p.config, Planned: p.planned, PlannedPrivate: p.Private})
			s.take(out, written.State, nil)
		} else {
			s.afterWrite = other
			s.applySaved(p)
		}
		s.wantChanges(image2, "working_dir")
	}
}

func TestAWriteThatMayNotHaveHappenedTeachesNothing(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	// Upstream changes this attribute in state alone, so the one new generation is a deploy's.
	config := s.value(t, `deletion_protection = true, `+framed(inContainer, image1))
	p := s.plan(config)
	out := s.applyThrough(Remote{
		Read: s.read,
		Write: func(WriteRequest) WriteResult {
			s.deploy("working_dir", "/theirs")
			return WriteResult{State: s.object}
		},
	}, ApplyCall{State: p.state, Config: p.config, Planned: p.planned, PlannedPrivate: p.Private})
	s.take(out, s.object, nil)
	if got := s.plan(config).changes(); !slices.Contains(got, ".template.0.containers.0.working_dir") {
		t.Errorf("the plan changes %q", got)
	}
}

func TestAnObjectMadeAgainHasNoRecord(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.uid, s.generation = "another", 0
	s.deploy("working_dir", "/theirs")
	s.wantChanges(image1, "working_dir")
	if loadPrivate(s.private).Record != nil {
		t.Error("the record outlives its object")
	}
}

func TestADeployBeforeASavedPlanDoesNotStopLearning(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	p := s.plan(s.with(image2))
	s.deploy("image", "app:9")
	s.fills("working_dir", "/srv")
	s.reads = 0
	s.applySaved(p)
	if s.reads != 2 {
		t.Errorf("the update made %d reads of its own", s.reads)
	}
	s.deploy("image", "app:2")
	s.wantChanges(image2)
}

func TestADeployThatOutlivesASavedPlanIsNotLearned(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	p := s.plan(s.with(image2))
	s.deploy("working_dir", "/theirs")
	// The server keeps this field where a request leaves it out.
	s.fills("working_dir", "/theirs")
	s.applySaved(p)
	s.wantChanges(image2, "working_dir")
}

func TestReadLearnsWhatTheServerBeginsToReturn(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.object = s.object.With(s.shape.Containers().To("0.working_dir"), value.String("/srv"))
	s.wantChanges(image1)
}

func TestAKeptValueIsNotLearned(t *testing.T) {
	s := newService(t, "template.containers.working_dir")
	s.apply(s.with(image1))
	s.deploy("working_dir", "/theirs")
	s.apply(s.with(image2))
	s.wantLive("working_dir", "/theirs")
	s.Resource = s.resourceWith("")
	if p := s.wantChanges(image2, "working_dir"); !p.says("no longer finds a list") || !p.says("template[0].containers[0].working_dir") {
		t.Errorf("warnings: %v", p.Warnings)
	}
}

func TestAListThatMadeNoApplyIsMissedToo(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.deploy("image", "app:9")
	if s.wantChanges(image1, "image").says("list") {
		t.Error("a resource that never had a list gets the warning")
	}
	s.Resource = s.resourceWith("image")
	s.deploy("image", "app:8")
	s.wantChanges(image1)
	s.Resource = s.resourceWith("")
	if !s.wantChanges(image1, "image").says("no longer finds a list") {
		t.Error("no warning")
	}
	if s.wantChanges(image2, "image").says("list") {
		t.Error("the user's own edit gets the warning")
	}
}

func TestARewrittenSettingShowsWithAWarning(t *testing.T) {
	s := newService(t, "")
	s.alter = func(object *value.Value) *value.Value {
		return object.With(s.shape.Containers().To("0.working_dir"), value.String("/srv"))
	}
	s.apply(s.with(`working_dir = "/mine"`))
	if p := s.wantChanges(`working_dir = "/mine"`, "working_dir"); !p.says("Applying again will not") || p.says("/mine") {
		t.Errorf("warnings: %v", p.Warnings)
	}
	if s.wantChanges(`working_dir = "/other"`, "working_dir").says("again") {
		t.Error("a value that was never sent gets the warning")
	}
}

func TestASharedEditOutlivesAFailedApply(t *testing.T) {
	for _, landed := range []bool{false, true} {
		s := newService(t, "share: image")
		s.apply(s.with(image1))
		s.refuse, s.failAfter = !landed, landed
		s.apply(s.with(image2))
		s.refuse, s.failAfter = false, false
		if p := s.planWithoutRefresh(s.with(image2)); !p.isEmpty() {
			t.Error("the edit is about to be recorded, though it may never have reached the server")
		}
		if landed {
			// A revision that does not start is live all the same, and going back must undo it.
			s.wantChanges(image1, "image")
			s.apply(s.with(image1))
			s.wantLive("image", "app:1")
		} else {
			s.wantChanges(image2, "image")
			s.wantChanges(image1)
		}
	}
}

func TestAddingListsOnlySavesTheRecord(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.private = nil
	if !s.plan(s.with(image1)).isEmpty() {
		t.Error("with no list, a missing record makes an update")
	}
	s.deploy("image", "app:9")
	s.Resource = s.resourceWith("allow: env.*; share: image")
	p := s.wantChanges(image1)
	if p.isEmpty() || !p.says("only saves its record") || !p.says("template[0].containers[0].image") {
		t.Fatalf("warnings: %v", p.Warnings)
	}
	s.sent = nil
	if s.applySaved(p); s.sent != nil {
		t.Error("the update wrote to the server")
	}
	if p := s.plan(s.with(image1)); !p.isEmpty() || len(p.Warnings) > 0 {
		t.Errorf("the next plan changes %v and warns %v", p.changes(), p.Warnings)
	}
	s.wantChanges(image2, "image")
}

func TestIgnoreChangesIsNoEdit(t *testing.T) {
	s := newService(t, "share: image")
	s.apply(s.with(image1))
	s.deploy("image", "app:9")
	s.refresh()
	written, config := s.identified(s.with(image1), 0), s.identified(s.with(`image = "app:9"`), 0)
	if out := s.OnPlan(PlanCall{State: s.state, Config: config, Written: written, Planned: s.state, Private: s.private}); out.Value != nil {
		t.Errorf("a deploy causes an update: %v", out.Hits)
	}
}

func TestAnEditUnderIgnoreGetsAWarning(t *testing.T) {
	s := newService(t, "image")
	s.apply(s.with(image1))
	s.deploy("image", "app:9")
	if p := s.wantChanges(image1); len(p.Warnings) > 0 {
		t.Errorf("a deploy gets %v", p.Warnings)
	}
	if p := s.wantChanges(image2); !p.says("no effect") || !p.says("to share") {
		t.Errorf("warnings: %v", p.Warnings)
	}
}

func TestDeletingAKeyThatDeployToolsWriteDeletesIt(t *testing.T) {
	s := newService(t, "")
	bare := s.value(t, `template = { containers = { image = "app" } }`)
	s.apply(s.value(t, `client = "me", template = { revision = "r", labels = { commit-sha = "1" }, containers = { name = "app-1", image = "app" } }`))
	s.apply(bare)
	if got := differences(settingsOf(s.identified(bare, 0)), settingsOf(s.shape.Settings(s.object))); len(got) > 0 {
		t.Errorf("still live: %v", got)
	}
}

func TestAnOverwrittenWriteGetsAWarning(t *testing.T) {
	for lists, want := range map[string]bool{"image": true, "": false} {
		s := newService(t, lists)
		s.apply(s.with(image1))
		s.noProxy, s.beforeWrite = true, func() { s.deploy("image", "app:9") }
		if out := s.apply(s.with(image1 + `, args = ["a"]`)); out.says("overwritten") != want {
			t.Errorf("with the list %q: %v", lists, out.Warnings)
		}
	}
}

func TestTheRecordIsSmallAndHoldsNoValue(t *testing.T) {
	var variables []string
	for i := range 100 {
		variables = append(variables, fmt.Sprintf("A_FAIRLY_LONG_VARIABLE_NAME_%d=hunter2-%[1]d", i))
	}
	s := newService(t, "allow: env.*; share: image")
	s.apply(s.with(`name = "application", image = "hunter2", ` + env(strings.Join(variables, " "))))
	t.Logf("%d bytes", len(s.private))
	if n := len(s.private); n < 1000 || n >= 20_000 || bytes.Contains(s.private, []byte("hunter2")) {
		t.Errorf("%d bytes: %s", n, s.private)
	}
}

// TestWhateverTheServerAddsIsQuietUntilSomeoneChangesIt draws the server's additions
// from upstream's schema.
func TestWhateverTheServerAddsIsQuietUntilSomeoneChangesIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := schemas()[below(t, len(schemas()))]
		if s.shape.Mapping {
			return
		}
		config := s.decoded(asWritten(t, distinct(drawValue(t, s.ty, "", ""))))
		config = config.With(value.To("autogenerate_revision_name"), nil)
		at, added := drawAddition(t, s, config)
		w := &world{t: t, schema: s, Resource: s.resourceWith("")}
		w.alter = func(object *value.Value) *value.Value {
			if object.At(at).IsEmpty() {
				return object.With(at, added)
			}
			return object
		}
		t.Log(s, at, lines(added))
		w.uncountedNoOps = chance(t, 30)
		w.apply(config)
		w.store(w.object)
		if matches(`.*(invoker_iam_disabled|iap_enabled|ingress|audiences|default_uri|binary_authorization|service_account|encryption_key|vpc_access).*`, at.String()+fmt.Sprint(settingsOf(added))) {
			return // TestAccessIsNeverLearned has these
		}
		if changes := w.plan(config).changes(); len(changes) > 0 {
			t.Fatalf("after one apply and a deploy, the plan changes %v", changes)
		}

		config = config.With(s.shape.Containers().To("0.image"), value.String("app:new"))
		if w.apply(config); !w.sent.At(at).IsEmpty() && s.shape.ContainersOf(config).Len() > 0 {
			t.Fatalf("the update sent %v", lines(w.sent.At(at)))
		}
		if changes := w.plan(config).changes(); len(changes) > 0 {
			t.Fatalf("after an update, the plan changes %v", changes)
		}

		edited := rewriteTexts(w.object.At(at))
		if value.Same(edited, w.object.At(at)) || matches(`client.*|revision|template.metadata.name`, at.Attribute()) || at.Equal(s.shape.Revision) {
			return // it has no text to edit, or is a mark that anyone may set
		}
		w.store(w.object.With(at, edited))
		if len(w.plan(config).changes()) == 0 {
			t.Fatalf("an edit to %v does not show", lines(edited))
		}
	})
}

// drawAddition returns an attribute, block, map key or list entry that a configuration omits, and a value for it.
func drawAddition(t *rapid.T, s schema, config *value.Value) (value.Path, *value.Value) {
	var places []value.Path
	var visit func(at value.Path, v *value.Value, block string)
	visit = func(at value.Path, v *value.Value, block string) {
		for i, part := range v.Parts() {
			partAt := at.Join(v.StepTo(i))
			switch name := part.Key(); {
			case v.IsBlocks():
				visit(partAt, part, block)
			case isFixed(block, name) || cloudrun.IsLocal(partAt) || name == "name" || name == "mount_path" || name == "metadata" && part.IsEmpty():
			case part.Type().IsMapType():
				// Upstream itself leaves the resource's other keys alone where it splits them.
				if !config.CanHave(at.To("effective_" + name)) {
					places = append(places, partAt.Key("added"))
				}
			case name == "env" || name == "volumes":
				places = append(places, partAt.Entry("added"))
				visit(partAt, part, name)
			case part.IsNull() || part.IsBlocks() && part.IsEmpty() && name != "containers" && name != "volume_mounts":
				places = append(places, partAt)
			case part.IsBlocks():
				visit(partAt, part, name)
			}
		}
	}
	visit(nil, config, "")
	at := places[below(t, len(places))]
	ty, _ := config.TypeAt(at)
	added := drawValue(t, ty, "", at.Attribute())
	switch {
	case at.Last().Kind == value.Entry:
		added = added.With(value.To("name"), value.String("added"))
	case ty.IsListType() || ty.IsSetType():
		added = added.WithParts([]*value.Value{drawValue(t, ty.ElementType(), "", at.Attribute())})
	}
	if added.IsEmpty() {
		t.Skip("the addition is empty")
	}
	return s.decoded(config).ByPosition(at.Parent()).Join(at.Last()), added
}

// rewriteTexts changes every text in a value, names aside.
func rewriteTexts(v *value.Value) *value.Value {
	if v.Type() == value.String("").Type() && v.Key() != "name" && !v.IsEmpty() {
		return value.String(v.Text() + "-edited")
	}
	return v.Map(rewriteTexts)
}
