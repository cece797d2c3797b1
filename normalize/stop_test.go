package normalize

import (
	"fmt"
	"testing"

	"runshim/normalize/value"
)

// deployed returns a service with the provider block, on which someone has deployed app:2.
func deployed(t *testing.T, lists string) service {
	s := newService(t, lists)
	s.HasBlock = true
	s.apply(s.with(`name = "app", ` + image1))
	s.deploy("image", "app:2")
	return s
}

// replacement plans as Terraform does one: as an update, and then as a creation.
func (s service) replacement(container string) Outcome {
	update := s.plan(s.with(container))
	return s.OnPlan(PlanCall{Config: update.config, Planned: update.config, Private: update.Private})
}

func TestTheStop(t *testing.T) {
	const named = `name = "app", `
	for lists, want := range map[string][2]bool{
		"": {true, false}, "allow: *": {true, false}, "share: image.proxy": {true, false},
		"share: image": {false, true}, "ignore: *": {false, true}, "share: image; enforce: image": {false, false},
	} {
		s := deployed(t, lists)
		ways := []string{`the container "app"`, `share { fields = ["image"] }`, "write the deployed image", "enforce {"}
		if got := [2]bool{s.plan(s.with(named + image1)).stops(ways...), s.replacement(named + image1).stops(ways...)}; got != want {
			t.Errorf("with the lists %q, an update and a replacement stop: %v, want %v", lists, got, want)
		}
		for _, edited := range []string{image2, image3} {
			if s.plan(s.with(named+edited)).Stop != nil || s.replacement(named+edited).Stop != nil {
				t.Errorf("with the lists %q, the edit %s stops", lists, edited)
			}
		}
	}
}

func TestTheStopHoldsAfterTheDeployedImageIsWrittenDown(t *testing.T) {
	s := deployed(t, "")
	s.apply(s.with(`name = "app", ` + image2))
	if s.deploy("image", "app:3"); !s.plan(s.with(`name = "app", ` + image2)).stops("someone deployed") {
		t.Error("the edit that only caught up now undoes a deploy")
	}
}

func TestWhereTheStopIsAWarning(t *testing.T) {
	for _, c := range []struct {
		lists                       string
		block, record, marks, warns bool
	}{
		{"", true, false, true, true}, {"", true, false, false, false},
		{"allow: env.*", false, true, false, true}, {"", false, true, true, false},
	} {
		s := deployed(t, c.lists)
		if s.HasBlock = c.block; !c.record {
			s.private = nil
		}
		if c.marks {
			s.store(s.object.With(value.To("client"), value.String("gcloud")))
		}
		if p := s.plan(s.with(`name = "app", ` + image1)); p.Stop != nil || p.says("would undo a deploy") != c.warns {
			t.Errorf("%+v: %v %v", c, p.Stop, p.Warnings)
		}
	}
}

func TestDrift(t *testing.T) {
	s := deployed(t, pipeline)
	s.store(s.value(t, `client = "gcloud", template = { scaling = { min_instance_count = 2 }, containers = { name = "app", `+image2+`, `+env("BYPASS=1")+` } }`))
	p := s.plan(s.with(`name = "app", args = ["mine"], ` + image1))
	var got []string
	for _, d := range s.OnPlan(PlanCall{State: p.state, Config: p.config, Planned: s.upstreamsPlan(p.state, p.config, false), Private: s.private, WantDrift: true}).Drift {
		got = append(got, fmt.Sprint(d.Field, "|", d.List, "|", d.Kept, "|", d.Live, "|", d.Configured))
	}
	if want := "[image|share|true|app:2|app:1 env.BYPASS|allow|true|1| template.scaling.min_instance_count||false|2|]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
