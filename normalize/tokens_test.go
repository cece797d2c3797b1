package normalize

import (
	"fmt"
	"testing"

	"runshim/normalize/value"
)

func TestAnExecutionTokenIsSentOnce(t *testing.T) {
	for _, attr := range []string{"start_execution_token", "run_execution_token"} {
		for _, setup := range []string{"rules alone", "block", "share", "made by upstream"} {
			t.Run(attr+"/"+setup, func(t *testing.T) {
				s := schemaOf(t, jobNewest)
				w := &world{t: t, schema: s, Resource: s.resourceWith(map[string]string{"share": "share: *"}[setup])}
				w.HasBlock = setup == "block"
				job := func(token, image string) *value.Value {
					return s.value(t, fmt.Sprintf(`%s = %q, template = { template = { containers = { image = %q } } }`, attr, token, image))
				}
				run := func() { w.store(w.object.With(value.To(attr), nil)) }
				wantSent := func(token string) {
					t.Helper()
					if got := w.sent.Get(attr).Text(); got != token {
						t.Errorf("the token %q was sent, want %q", got, token)
					}
				}
				wantQuiet := func(config *value.Value) {
					t.Helper()
					for range 2 { // the second plan starts from a state that lacks the token
						if p := w.plan(config); !p.isEmpty() {
							t.Errorf("the plan changes %v", p.changes())
						}
					}
				}

				w.apply(job("first", "a"))
				wantSent("first")
				if setup == "made by upstream" {
					w.private = nil
				}
				run()
				wantQuiet(job("first", "a"))
				w.apply(job("first", "b"))
				wantSent("")
				wantQuiet(job("first", "b"))

				w.apply(job("second", "b"))
				wantSent("second")
				saved := w.plan(job("second", "c"))
				run()
				w.applySaved(saved)
				wantSent("")
				wantQuiet(job("second", "c"))
			})
		}
	}
}
