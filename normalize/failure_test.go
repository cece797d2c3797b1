package normalize

import (
	"slices"
	"strings"
	"testing"

	"runshim/normalize/model"
	"runshim/normalize/rule"
)

func TestAPanicInARule(t *testing.T) {
	panics := []rule.Step{func(rule.Change) []rule.Edit { panic("hunter2") }}
	sound := allRules
	allRules = append(slices.Clone(sound), rule.Rule{Name: "faulty", Plan: panics, Read: panics, Apply: panics})
	t.Cleanup(func() { allRules = sound })

	s := schemaOf(t, v2)
	state, config := s.value(t, framed(inContainer, image2)), s.value(t, framed(inContainer, image1))
	for lists, hint := range map[string]string{"": "", "order": "", "image": "RUNSHIM_DISABLE=ignore.", "allow: env.*; share: image": "RUNSHIM_DISABLE=allow,share."} {
		r, wrote := s.resourceWith(lists), false
		applied := r.OnApply(ApplyCall{
			State: state, Config: config, Planned: config,
			Read: func(*model.Value) (*model.Value, error) { return state, nil },
			Write: func(prior, planned *model.Value) Written {
				wrote = prior == state && planned == config
				return Written{State: planned}
			},
		})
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
