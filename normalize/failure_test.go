package normalize

import (
	"slices"
	"strings"
	"testing"

	"runshim/normalize/cloudrun"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

func TestAPanicInARule(t *testing.T) {
	panics := []rules.Step{func(cloudrun.Change) []cloudrun.Edit { panic("hunter2") }}
	sound := allRules
	faulty := append(slices.Clone(sound), rules.Rule{Name: "faulty", Plan: panics, Read: panics, Apply: panics})
	t.Cleanup(func() { allRules = sound })

	s := schemaOf(t, v2)
	state, config := s.value(t, framed(inContainer, image2)), s.value(t, framed(inContainer, image1+`, args = ["a"]`))
	for lists, hint := range map[string]string{"": "", "image": "RUNSHIM_DISABLE=all."} {
		r, wrote := s.resourceWith(lists), false
		allRules = sound
		private := r.OnPlan(PlanCall{State: state, Config: config, Planned: config}).Private
		allRules = faulty
		applied := r.applyThrough(Remote{
			Read: func(*value.Value, bool) (*value.Value, error) { return state, nil },
			Write: func(sending WriteRequest) WriteResult {
				wrote = sending.Prior == state && sending.Planned == config
				return WriteResult{State: sending.Planned}
			},
		}, ApplyCall{State: state, Config: config, Planned: config, PlannedPrivate: private})
		if wrote != (hint == "") || !wrote && applied.Value != state {
			t.Errorf("with the lists %q, upstream was told to apply as planned: %v", lists, wrote)
		}
		for _, out := range []Outcome{r.OnPlan(PlanCall{State: state, Config: config, Planned: config}), applied} {
			var told string
			switch {
			case hint == "" && out.Doubt != nil && out.Value == nil:
				told = out.Doubt.Error()
			case hint != "" && out.Stop != nil:
				told = out.Stop.Detail
			}
			if !strings.Contains(told, "a rule failed in runshim/normalize.") || !strings.Contains(told, hint) || strings.Contains(told, "hunter2") {
				t.Errorf("with the lists %q: %+v", lists, out)
			}
		}
		if out := r.OnRead(ReadCall{State: config, Fresh: state}); out.Doubt == nil || out.Stop != nil || out.Value != nil {
			t.Errorf("read: %+v", out)
		}
	}
}
