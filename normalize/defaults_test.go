package normalize

import (
	"cmp"
	"slices"
	"testing"

	"runshim/normalize/value"
)

// isDocumentedDefault reports whether docs/rules.md gives a value as a default of the server's.
func isDocumentedDefault(at, text string) bool {
	return matches(`.*(cpu_idle=true|cpu=1|concurrency=1|(max_instance_count|maxScale)=20|memory=256Mi|_probe\..*\.port=\d+)`, at+"="+text) ||
		slices.ContainsFunc(scopes, func(s scope) bool { return matches(s.at, at) && matches(s.kept, text) && matches(s.planned, omitted) })
}

// A serviceOfUpstream is one whose upstream plans every omitted value from the state,
// as it does with those that it computes.
type serviceOfUpstream struct{ service }

func newServiceOfUpstream(t *testing.T, lists, live string) serviceOfUpstream {
	schema := schemaOf(t, v2Newest)
	s := serviceOfUpstream{service{&world{t: t, schema: schema, Resource: schema.resourceWith(lists)}, t}}
	s.store(s.template(live))
	s.state = s.object
	return s
}

func (s serviceOfUpstream) template(source string) *value.Value {
	return s.value(s.t, framed(inTemplate, source))
}

// planKeeping plans a template, of which upstream has made another.
func (s serviceOfUpstream) planKeeping(config, planned string) savedPlan {
	s.refresh()
	call := PlanCall{State: s.state, Config: s.decoded(s.identified(s.template(config), 0)), Private: s.private, WantDrift: true}
	call.Planned = s.decoded(s.state.With(value.To("template"), s.template(planned).Get("template")))
	out := s.OnPlan(call)
	if out.Stop != nil || out.Doubt != nil {
		s.t.Fatal(out.Stop, out.Doubt)
	}
	return savedPlan{out, s.state, call.Config, s.decoded(cmp.Or(out.Value, call.Planned))}
}

func (s serviceOfUpstream) wantSent(template string) {
	s.t.Helper()
	wantValue(s.t, s.sent.Get("template"), s.template(template).Get("template"))
}

const (
	plainApp      = `containers = { image = "a" }`
	limitsOf512Mi = `limits = { cpu = "1000m", memory = "512Mi" }`
	maximum100    = `scaling = { max_instance_count = 100 }, ` + plainApp
)

func TestAnUpdateWithNoRecordSendsNoDefault(t *testing.T) {
	for _, c := range []struct{ name, config, live, sent string }{
		{"a plain service", plainApp, `timeout = "300s", max_instance_request_concurrency = 80, scaling = { max_instance_count = 100 }, containers = {
			image = "a", ports = { name = "http1", container_port = 8080 }, resources = { cpu_idle = true, ` + limitsOf512Mi + ` }
			startup_probe = { timeout_seconds = 240, period_seconds = 240, failure_threshold = 1, tcp_socket = { port = 8080 } } }`, plainApp},
		{"a configured default", maximum100, maximum100, maximum100},
		{"their CPU stays allocated", plainApp, `containers = { image = "a", resources = { ` + limitsOf512Mi + ` } }`,
			`containers = { image = "a", resources = { limits = { memory = "512Mi" } } }`},
		{"memory that is no default beside a sidecar", `containers = [{ name = "a" }, { name = "b" }]`,
			`containers = [{ name = "a", resources = { cpu_idle = true, ` + limitsOf512Mi + ` } }, { name = "b" }]`,
			`containers = [{ name = "a", resources = { cpu_idle = true, limits = { memory = "512Mi" } } }, { name = "b" }]`},
		{"an account that may be another project's", plainApp, `service_account = "2-compute@developer.gserviceaccount.com", ` + plainApp, ""},
		{"their concurrency of 1", plainApp, `max_instance_request_concurrency = 1, ` + plainApp, ""},
		{"a revision name that is sent again", `revision = "r", ` + plainApp, `revision = "r", ` + maximum100, ""},
	} {
		for _, protected := range []bool{false, true} {
			t.Run(c.name, func(t *testing.T) {
				s := newServiceOfUpstream(t, "", c.live)
				s.HasBlock = protected
				const edit = `session_affinity = true, `
				s.applySaved(s.planKeeping(edit+c.config, edit+c.live))
				s.wantSent(edit + cmp.Or(c.sent, c.live))
			})
		}
	}
}

func TestTheRecordTellsTheirMaximumFromTheDefault(t *testing.T) {
	s := newServiceOfUpstream(t, "", plainApp)
	s.alter = func(object *value.Value) *value.Value {
		if at := value.To("template.0.scaling"); object.At(at).IsEmpty() {
			return object.With(at, s.part(at, parse("max_instance_count = 30")))
		}
		return object
	}
	update := func(account, planned, sent string) {
		t.Helper()
		edit := `service_account = "` + account + `", `
		s.applySaved(s.planKeeping(edit+plainApp, edit+planned))
		s.wantSent(edit + sent)
	}
	update("a", plainApp, plainApp)
	s.store(s.template(maximum100))
	update("b", maximum100, maximum100)
	update("c", maximum100, maximum100)

	// An earlier release noted the default itself as sent.
	old := loadPrivate(s.private)
	old.LeftOutDefaults = false
	s.private = old.store(nil)
	update("d", maximum100, plainApp)
}
