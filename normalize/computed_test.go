package normalize

import (
	"fmt"
	"slices"
	"testing"

	"runshim/normalize/value"
)

// From 7.44, upstream plans no change where the configuration omits one of these.
var computedSettings = []struct {
	name, field string
	// set takes a value. The last two omit the setting alone, and its whole block.
	set, without, withoutBlock string
	byDefault                  string
}{
	{"maximum", "scaling", `scaling = { min_instance_count = 1, max_instance_count = %s }, ` + plainApp,
		`scaling = { min_instance_count = 1 }, ` + plainApp, plainApp, "100"},
	{"CPU", "template.containers.resources", `containers = { image = "a", resources = { limits = { memory = "2Gi", cpu = "%s" } } }`,
		`containers = { image = "a", resources = { limits = { memory = "2Gi" } } }`, plainApp, "1000m"},
}

func createdByRunshim(t *testing.T, lists, config string) serviceOfUpstream {
	schema := schemaOf(t, v2Newest)
	s := serviceOfUpstream{service{&world{t: t, schema: schema, Resource: schema.resourceWith(lists)}, t}}
	s.apply(s.template(config))
	return s
}

// wantRemoval applies a plan, and fails unless upstream has nothing left to fill the setting from.
func (s serviceOfUpstream) wantRemoval(p savedPlan, template string) {
	s.t.Helper()
	if len(p.changes()) == 0 || p.says("stays live") {
		s.t.Fatalf("the plan changes %v, and warns %v", p.changes(), p.Warnings)
	}
	s.applySaved(p)
	want := settingsOf(s.template(template))
	for name, got := range map[string]*value.Value{"the request": s.sent, "the prior state": s.prior} {
		for _, at := range p.changes() {
			if text := settingsOf(got)[at]; text != want[at] {
				s.t.Errorf("%s has %s = %s", name, at, text)
			}
		}
	}
}

func TestTheTableOfEventsHoldsWhereUpstreamKeepsAnOmittedSetting(t *testing.T) {
	for _, c := range computedSettings {
		with := func(v string) string { return fmt.Sprintf(c.set, v) }
		for _, mode := range []string{"", "allow", "share", "ignore", "enforce"} {
			lists := map[bool]string{true: mode + ":" + c.field}[mode != ""]
			t.Run(c.name+" deleted/"+mode, func(t *testing.T) {
				for _, config := range []string{c.without, c.withoutBlock} {
					s := createdByRunshim(t, lists, with("4"))
					s.wantRemoval(s.planKeeping(config, with("4")), config)
				}
			})
			t.Run(c.name+" set by someone else/"+mode, func(t *testing.T) {
				s := createdByRunshim(t, lists, c.without)
				s.store(s.template(with("4")))
				p := s.planKeeping(c.without, with("4"))
				kept := mode != "" && mode != "enforce"
				if !slices.ContainsFunc(p.Drift, func(d Drift) bool { return d.Live == "4" && d.Kept == kept && d.List == mode }) {
					t.Errorf("the drift is %+v", p.Drift)
				}
				if !kept {
					s.wantRemoval(p, c.without)
				} else if !p.isEmpty() {
					t.Errorf("the plan changes %v", p.changes())
				}
			})
			t.Run(c.name+" by default/"+mode, func(t *testing.T) {
				s := createdByRunshim(t, lists, c.without)
				s.store(s.template(with(c.byDefault)))
				if p := s.planKeeping(c.without, with(c.byDefault)); !p.isEmpty() || len(p.Drift)+len(p.Hits) > 0 {
					t.Errorf("the plan changes %v, with the drift %+v and the hits %v", p.changes(), p.Drift, p.Hits)
				}
			})
		}
		t.Run(c.name+" deleted, and changed after the plan", func(t *testing.T) {
			s := createdByRunshim(t, "enforce:image", with("4"))
			p := s.planKeeping(c.without, with("4"))
			s.store(s.template(with("8")))
			s.wantRemoval(p, c.without)
		})
		t.Run(c.name+" with no record", func(t *testing.T) {
			s := newServiceOfUpstream(t, "", with("4"))
			s.HasBlock = true
			p := s.planKeeping(c.without, with("4"))
			if !p.isEmpty() || !slices.ContainsFunc(p.Drift, func(d Drift) bool { return d.Live == "4" && d.Kept }) {
				t.Errorf("the plan changes %v, and the drift is %+v", p.changes(), p.Drift)
			}
			s.Resource = s.resourceWith("enforce:" + c.field)
			s.wantRemoval(s.planKeeping(c.withoutBlock, with("4")), c.withoutBlock)
		})
	}
}

func TestAMaximumThatFollowsTheQuotaIsNotRemoved(t *testing.T) {
	c := computedSettings[0]
	s := newServiceOfUpstream(t, "enforce:scaling", plainApp)
	s.alter = func(object *value.Value) *value.Value {
		at := value.To("template.0.scaling.0.max_instance_count")
		return object.With(at, s.template(fmt.Sprintf(c.set, "30")).At(at))
	}
	s.applySaved(s.planKeeping(c.without, c.without))
	if p := s.planKeeping(c.without, fmt.Sprintf(c.set, "30")); !p.isEmpty() || len(p.Drift) > 0 {
		t.Errorf("the plan changes %v, and the drift is %+v", p.changes(), p.Drift)
	}
}
