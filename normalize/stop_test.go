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
		"": {true, true}, "allow: *": {true, true}, "share: image.proxy": {true, true},
		"share: image": {false, true}, "ignore: *": {false, true}, "share: image; enforce: image": {false, false},
	} {
		s := deployed(t, lists)
		ways := []string{`the container "app"`, "write it into the configuration", "enforce {"}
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

func TestTheCluesWithNoRecord(t *testing.T) {
	const stops, lands, stays = "stops", "lands", "stays"
	for _, c := range []struct {
		name string
		// history starts from app:1 and working_dir /1. The configuration then has app:3 and /3.
		history func(s service)
		// want is for an unlisted image, a shared one, a shared working_dir, and a replacement.
		want [4]string
	}{
		{"created, and no more", func(service) {}, [4]string{lands, lands, lands, lands}},
		{"written again", func(s service) { s.store(s.object) }, [4]string{lands, stops, stops, stops}},
		{"a tool's marks", func(s service) {
			s.store(s.object.With(value.To("client"), value.String("gcloud")))
		}, [4]string{stops, stays, stays, stops}},
		{"state had the configured value, two refreshes ago", func(s service) {
			for _, n := range []string{"3", "2", "1"} {
				s.deploy("image", "app:"+n)
				s.deploy("working_dir", "/"+n)
				s.refresh()
			}
		}, [4]string{stops, stays, stays, stops}},
	} {
		var got [4]string
		for i, try := range []struct{ lists, config string }{
			{"", image3 + `, working_dir = "/1"`}, {"share: image", image3 + `, working_dir = "/1"`},
			{"share: template.containers.working_dir", image1 + `, working_dir = "/3"`}, {"ignore: image", image3},
		} {
			s := protectedService(t, try.lists, image1+`, working_dir = "/1"`)
			s.private = nil
			c.history(s)
			switch p := s.plan(s.with(try.config)); {
			case p.Stop != nil || i == 3 && s.replacement(try.config).Stop != nil:
				got[i] = stops
			case len(p.changes()) > 0:
				got[i] = lands
			default:
				got[i] = stays
			}
		}
		if got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestADeletionInTheCommitThatAddsAListLands(t *testing.T) {
	s := protectedService(t, pipeline, image1+", "+env("OLD=1"))
	s.private = nil
	s.wantChanges(image1, "env.OLD.name", "env.OLD.value")
}

func TestATagAloneIsOrdinaryDrift(t *testing.T) {
	const latest = `{ type = "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", percent = 100 }`
	s := newService(t, "")
	s.HasBlock = true
	with := func(targets string) *value.Value {
		return s.value(t, "traffic = ["+targets+"], "+framed(inContainer, image1))
	}
	s.apply(with(latest))
	s.store(with(latest + `, { revision = "a-1", tag = "old" }`))
	if p := s.plan(with(latest)); p.Stop != nil || p.isEmpty() {
		t.Errorf("the plan changes %v: %v", p.changes(), p.Stop)
	}
	s.store(with(`{ revision = "a-1", tag = "old", percent = 100 }`))
	if !s.plan(with(latest)).stops("move traffic", `share { fields = ["traffic"] }`) {
		t.Error("a rollback is undone")
	}
}

func TestTheStopCanBeLeftToTheApply(t *testing.T) {
	s := deployed(t, "")
	s.refresh()
	config := s.identified(s.with(`name = "app", `+image1), 0)
	planned := s.upstreamsPlan(s.state, config, false)
	out := s.OnPlan(PlanCall{State: s.state, Config: config, Planned: planned, Private: s.private, Stopping: StopsApply})
	if s.sent = nil; out.Stop != nil || !s.applySaved(savedPlan{out, s.state, config, planned}).stops("someone deployed") || s.sent != nil {
		t.Errorf("the plan says %v, and %v was sent", out.Stop, lines(s.sent))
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
	if want := "[env.BYPASS|allow|true|1| image|share|true|app:2|app:1 template.scaling.min_instance_count||false|2|]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
