package normalize

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/value"
)

const (
	pipeline = "allow: env.*; share: image"
	image3   = `image = "app:3"`
)

func (s service) withContainers(containers string) *value.Value {
	return s.value(s.t, "template = { containers = ["+containers+"] }")
}

func (out Outcome) stops(texts ...string) bool {
	return out.Stop != nil && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(out.Stop.Detail, text) })
}

func TestASidecarBeforeANewlyNamedContainer(t *testing.T) {
	s := newService(t, pipeline)
	s.apply(s.with(image1))
	s.deploy("image", "other:2")
	s.apply(s.withContainers(`{ name = "proxy", image = "p" }, { name = "app", ports = {}, ` + image1 + ` }`))
	s.wantLive("image", "p")
	if got := s.shape.ContainersOf(s.object).Get("app").Get("image").Text(); got != "other:2" {
		t.Errorf("the application has %q", got)
	}
}

func TestTwoReadingsOfTheContainersStop(t *testing.T) {
	const before, renamed = `{ name = "a", image = "a:1" }, { name = "b", image = "b:1" }`, `{ name = "x", image = "a:1" }, { name = "y", image = "b:1" }`
	s := newService(t, pipeline)
	s.apply(s.withContainers(before))
	if p := s.plan(s.withContainers(renamed)); p.Stop != nil {
		t.Errorf("with nothing deployed: %v", p.Stop)
	}
	saved := s.plan(s.withContainers(strings.Replace(before, `"b:1"`, `"b:1", args = ["v"]`, 1)))
	s.store(s.withContainers(strings.Replace(renamed, "a:1", "a:2", 1)))
	if s.sent = nil; !s.applySaved(saved).stops(`the container "x"`) || s.sent != nil {
		t.Error("a deploy that renames both does not stop the apply")
	}
	s.HasBlock = true
	if !s.plan(s.withContainers(before)).stops("which container is which") {
		t.Error("nor the next plan")
	}
}

func TestAnEditThatWasNeverSentIsNotRecorded(t *testing.T) {
	s := newService(t, "image")
	s.apply(s.with(image1))
	s.apply(s.with(image2 + `, working_dir = "/a"`))
	s.wantLive("image", "app:1")
	s.Resource = s.resourceWith("share: image")
	s.wantChanges(image2+`, working_dir = "/a"`, "image")
}

func TestZeroIsASetting(t *testing.T) {
	s := schemaOf(t, job)
	retries := func(n string) *value.Value { return s.value(t, "template = { template = { max_retries = "+n+" } }") }
	for _, lists := range []string{"share: template.template.max_retries", "allow: *"} {
		// Upstream plans its own default where the configuration has none.
		if out := s.resourceWith(lists).OnPlan(PlanCall{State: retries("0"), Config: retries("null"), Planned: retries("3")}); !value.Identical(out.Value, retries("0")) {
			t.Errorf("%s: the plan is %v", lists, lines(out.Value))
		}
	}
}

func TestOneTextOfAList(t *testing.T) {
	testPlans(t, "ignore", []planCase{
		{name: "the first", schema: v2, fields: "template[0].containers[0].args[0]", frame: inContainer,
			prior: `args = ["live", "b"]`, planned: `args = ["mine", "c", "d"]`, want: `args = ["live", "c", "d"]`},
		{name: "one that is not live", schema: v2, fields: "template.containers.args[1]", frame: inContainer, prior: `args = ["a"]`, planned: `args = ["b", "c"]`, want: shows},
	})
}

func TestARefreshThatFindsNothingLeavesTheRecord(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.refresh()
	before := s.private
	s.Resource = s.resourceWith(pipeline)
	if s.refresh(); !bytes.Equal(before, s.private) {
		t.Errorf("Terraform would count this as drift:\n%s\n%s", before, s.private)
	}
}

func TestALostListIsMissedWhileAnotherKindIsDisabled(t *testing.T) {
	s := newService(t, "share: image")
	s.apply(s.with(image1))
	s.deploy("image", "app:2")
	s.Resource = s.resourceWith("")
	if s.Disabled = []string{"ignore"}; !s.plan(s.with(image1)).says(`  "image" (template[0].containers[0].image)`) {
		t.Error("no warning names the field")
	}
}

func TestAClientOnTheTemplateIsAMark(t *testing.T) {
	s := schemaOf(t, pool)
	attrs := maps.Clone(s.ty.AttributeTypes())
	template := maps.Clone(attrs["template"].ElementType().AttributeTypes())
	template["client"], template["client_version"] = cty.String, cty.String
	attrs["template"] = cty.List(cty.Object(template))
	s.ty, s.wire = cty.Object(attrs), value.SetsAsLists(cty.Object(attrs))
	state, config := s.value(t, `template = { client = "gcloud", client_version = "1" }`), s.value(t, `template = {}`)
	wantValue(t, s.resourceWith("").OnPlan(PlanCall{State: state, Config: config, Planned: config}).Value, state)
}

func TestAFailedWriteIsRecordedAsItWent(t *testing.T) {
	for _, unreadable := range []bool{false, true} {
		s := newService(t, pipeline)
		s.apply(s.with(image1))
		fail := func(config string, landed bool) {
			s.refuse, s.failAfter, s.afterWrite = !landed, landed, func() { s.unreadable = unreadable }
			s.apply(s.with(config))
			s.refuse, s.failAfter, s.unreadable = false, false, false
			s.refresh()
		}
		fail(image2, false)
		s.deploy("image", "app:2")
		s.wantChanges(image1)
		fail(image3, true)
		s.deploy("image", "app:4")
		s.wantChanges(image3)
	}
}

func TestAFailedCreationLeavesARecord(t *testing.T) {
	s := newService(t, pipeline)
	s.failAfter = true
	s.apply(s.with(image1 + ", " + env("BAD=1")))
	s.failAfter = false
	s.wantChanges(image2, "env.BAD.name", "env.BAD.value", "image")
}

func TestAnUpdateThatOnlySavesTheRecordChecksTheLiveObject(t *testing.T) {
	s := newService(t, pipeline)
	s.apply(s.with(image1))
	s.deploy("image", "app:2")
	s.refresh()
	s.deploy("image", "app:3")
	s.applySaved(s.planWithoutRefresh(s.with(image2)))
	s.wantChanges(image2, "image")
}

func TestADeletionThatOnlyAStaleStateHasIsNotRecorded(t *testing.T) {
	const config = image1 + `, args = ["a"]`
	for name, apply := range map[string]func(s service){
		"after a refused apply": func(s service) {
			s.refuse = true
			s.apply(s.with(image1))
			s.refuse = false
			s.applySaved(s.planWithoutRefresh(s.with(config)))
		},
		"in an update that only saves the record": func(s service) {
			live := s.object
			s.store(s.with(config))
			s.refresh()
			s.store(live)
			s.applySaved(s.planWithoutRefresh(s.with(config)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, pipeline)
			s.apply(s.with(config + ", " + env("OLD=1")))
			apply(s)
			s.wantChanges(config, "env.OLD.name", "env.OLD.value")
		})
	}
}

// keepsOmitted makes the server keep a value that an update leaves out.
func (s service) keepsOmitted(at value.Path, v *value.Value) {
	s.alter = func(object *value.Value) *value.Value { return object.With(at, v) }
	s.store(s.object)
}

func TestAccessIsNeverLearned(t *testing.T) {
	for attr, source := range map[string]string{
		"invoker_iam_disabled": "true", "iap_enabled": "true", "ingress": `"X"`, "custom_audiences": `["a"]`, "default_uri_disabled": "true",
		"binary_authorization": "{ use_default = true }", "build_config": `{ service_account = "a" }`,
		"template.0.service_account": `"a"`, "template.0.encryption_key": `"k"`, "template.0.vpc_access": `{ connector = "c" }`,
	} {
		s, at := newService(t, ""), value.To(attr)
		s.apply(s.with(image1))
		s.keepsOmitted(at, s.part(at, parse("v = "+source).GetAttr("v")))
		if s.apply(s.with(image1)); s.plan(s.with(image1)).isEmpty() {
			t.Errorf("%s was learned", attr)
		}
	}
}

func TestAValueThatOutlivesItsRemovalIsToldOnce(t *testing.T) {
	for _, uncounted := range []bool{false, true} {
		s := newService(t, "")
		s.uncountedNoOps = uncounted
		s.apply(s.with(image1))
		s.keepsOmitted(s.shape.Containers().To("0.working_dir"), value.String("/srv"))
		if out := s.apply(s.with(image1)); !out.says("still live") || !out.says("template.containers.working_dir") {
			t.Errorf("warnings: %v", out.Warnings)
		}
		s.wantChanges(image1)
		if out := s.apply(s.with(image2)); len(out.Warnings) > 0 {
			t.Errorf("the next apply warns %v", out.Warnings)
		}
	}
}

func TestAWriteThatIsNotCountedIsNotLearned(t *testing.T) {
	s := newService(t, "")
	s.apply(s.with(image1))
	s.uncountedWrites = true
	s.deploy("working_dir", "/theirs")
	s.refresh()
	s.wantChanges(image1, "working_dir")
}

func TestADeletionThatUpstreamDoesNotPlanGetsAWarning(t *testing.T) {
	s := newService(t, "")
	s.computes = true
	s.apply(s.with(image1).With(value.To("template.0.service_account"), value.String("a")))
	if p := s.wantChanges(image1); len(p.Warnings) != 1 || !p.says("stays live") || !p.says("service_account") {
		t.Errorf("warnings: %v", p.Warnings)
	}
}
