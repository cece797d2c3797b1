package normalize

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestDriftOfSandboxesImages(t *testing.T) {
	for _, c := range []struct {
		name, lists, config, live string
		want                      []string
	}{
		{"a deploy that reorders", "share: image", "a=1 b=2", "b=good a=1", []string{"image.b share kept good at 1"}}, // a refresh keeps the order of the state
		{"a stranger's image", "share: image", "a=1 b=2", "a=1 b=bad", []string{"image.b share kept untrusted bad at 1"}},
		{"no list", "", "a=1 b=2", "a=good b=2", []string{"image.a  good at 0"}},
		{"another sandbox", "allow: *", "a=1", "a=1 b=bad", []string{"image.b allow kept untrusted bad at 1"}},
		{"the only sandbox", "allow: *", "", "b=bad", []string{"image.b allow kept untrusted bad at 0"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSandboxes(t, c.lists, c.config)
			s.TrustedImages = []string{"good"}
			s.store(s.sandboxes(c.live))
			p := s.plan(s.sandboxes(c.config))
			call := PlanCall{State: p.state, Config: p.config, Planned: s.upstreamsPlan(p.state, p.config, false), Private: s.private, WantDrift: true}
			var got []string
			for _, d := range slices.DeleteFunc(s.OnPlan(call).Drift, func(d Drift) bool { return !d.Image }) {
				text := d.Field + " " + d.List
				if d.Kept {
					text += " kept"
				}
				if d.Untrusted {
					text += " untrusted"
				}
				got = append(got, fmt.Sprintf("%s %s at %d", text, d.Live, d.LiveAt.Parent().Last().Index))
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
