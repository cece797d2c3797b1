package normalize

import (
	"fmt"
	"strings"
	"testing"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

// sandboxes returns a service with one container, the volume logs, and sandboxes written as
// "NAME=IMAGE". Each may be followed by "+env" or "+mount".
func (s service) sandboxes(written string) *value.Value {
	var entries []string
	for entry := range strings.FieldsSeq(written) {
		entry, extra, _ := strings.Cut(entry, "+")
		name, image, _ := strings.Cut(entry, "=")
		extra = map[string]string{"env": env("A=1"), "mount": `volume_mounts = { name = "logs", mount_path = "/l" }`}[extra]
		entries = append(entries, fmt.Sprintf("{ name = %q, image = %q, %s }", name, image, extra))
	}
	template := `containers = { image = "app" }, volumes = { name = "logs" }`
	if len(entries) > 0 {
		template += ", sandboxes = { templates = [" + strings.Join(entries, ", ") + "] }"
	}
	return s.value(s.t, framed(inTemplate, template))
}

func newSandboxes(t *testing.T, lists, written string) service {
	schema := schemaOf(t, v2Newest)
	s := service{&world{t: t, schema: schema, Resource: schema.resourceWith(lists)}, t}
	s.HasBlock = true
	s.apply(s.sandboxes(written))
	return s
}

func (s service) wantSandboxes(written string) {
	s.t.Helper()
	at := s.shape.Sandboxes()
	wantValue(s.t, s.object.At(at), s.sandboxes(written).At(at))
}

func TestListsReachSandboxesByName(t *testing.T) {
	for _, c := range []struct{ name, lists, first, deployed, config, want string }{
		{"a reorder, shared by path", "share: template.sandboxes.templates.image", "a=1 b=2", "b=4 a=3", "a=1 b=5", "a=3 b=5"},
		{"an insertion", "share: image", "a=1 b=2", "a=3 b=4", "c=5 a=1 b=2", "c=5 a=3 b=4"},
		{"an insertion, with order", "share: image, order", "a=1 b=2", "a=3 b=4", "c=5 a=1 b=2", "a=3 b=4 c=5"},
		{"a deletion", "share: image", "a=1 b=2", "a=3 b=4", "b=2", "b=4"},
		{"one image", "share: image.b; enforce: image.a", "a=1 b=2", "a=3 b=4", "a=1 b=2", "a=1 b=4"},
		{"one sandbox by path", "ignore: template.sandboxes.templates[b].image", "a=1 b=2", "a=1 b=4", "b=5 a=6", "b=4 a=6"},
		{"variables", "allow: env.*", "a=1 b=2", "a=1 b=2+env", "c=1 b=3", "c=1 b=3+env"},
		{"mounts", "allow: volume.logs", "a=1", "a=1+mount", "a=2", "a=2+mount"},
		{"unlisted variables", "allow: volume.*", "a=1", "a=1+env", "a=1", "a=1"},
		{"their only sandbox", "allow: template.sandboxes.templates", "", "a=1", "", "a=1"},
		{"theirs outlives the block", "allow: *", "a=1", "a=1 b=2", "", "b=2"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandboxes(t, c.lists, c.first)
			s.store(s.sandboxes(c.deployed))
			s.apply(s.sandboxes(c.config))
			s.wantSandboxes(c.want)
			if p := s.plan(s.sandboxes(c.config)); !p.isEmpty() || p.Stop != nil {
				t.Errorf("the next plan changes %v: %v", p.changes(), p.Stop)
			}
		})
	}
}

func TestASandboxThatIsDeployedAfterThePlanSurvives(t *testing.T) {
	s := newSandboxes(t, "", "a=1 b=2")
	p := s.plan(s.sandboxes("c=5 a=6 b=2"))
	s.store(s.sandboxes("b=4+env a=1 d=7"))
	s.applySaved(p)
	s.wantSandboxes("c=5 a=6 b=4+env d=7")
}

func TestASandboxsMountGoesWithItsVolume(t *testing.T) {
	for _, afterThePlan := range []bool{false, true} {
		s := newSandboxes(t, "allow: volume.*", "a=1")
		if !afterThePlan {
			s.store(s.sandboxes("a=1+mount"))
		}
		p := s.plan(s.sandboxes("a=1").With(s.shape.Volumes(), nil))
		s.store(s.sandboxes("a=1+mount"))
		s.applySaved(p)
		s.wantSandboxes("a=1")
	}
}

func TestTheStopReachesSandboxes(t *testing.T) {
	s := newSandboxes(t, "", "a=1 b=2")
	config := s.sandboxes("a=1 b=2")
	s.store(s.sandboxes("b=3 a=1"))
	if p := s.plan(config); !p.stops(`the sandbox "b"`) || !p.stops(`["image.b"]`) || p.stops(`"a"`) {
		t.Errorf("an unlisted deploy: %v", p.Stop)
	}

	// Advice to enforce the container's image must not take the sandboxes with it.
	s.store(config.With(s.shape.Containers().To("0.image"), value.String("theirs")))
	if p := s.plan(config); !p.stops(`["template.containers[0].image"]`) {
		t.Errorf("a deploy to the container: %v", p.Stop)
	}

	s.Lists, s.TrustedImages = s.resourceWith("share: image").Lists, []string{"3"}
	for image, untrusted := range map[string]bool{"3": false, "4": true} {
		s.store(s.sandboxes("a=1 b=" + image))
		if p := s.plan(config); p.stops(`live image of the sandbox "b"`) != untrusted {
			t.Errorf("image %s: %v", image, p.Stop)
		}
	}
}

// An earlier release noted sandboxes by position. Taking that for an edit would undo the deploys.
func TestARecordOfSandboxesByPositionStillCounts(t *testing.T) {
	s := newSandboxes(t, "share: image", "a=1 b=2")
	old, byPosition := loadPrivate(s.private), strings.NewReplacer("templates[a]", "templates", "templates[b]", "templates[1]")
	paths := map[string]record.Entry{}
	for path, entry := range old.Paths {
		paths[byPosition.Replace(path)] = entry
	}
	old.Paths = paths
	s.private = old.store(nil)

	s.store(s.sandboxes("b=4 a=3"))
	s.apply(s.sandboxes("c=5 a=1 b=2"))
	s.wantSandboxes("c=5 a=3 b=4")
}
