package proxy

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	rt "runshim/internal/repotest"
	"runshim/internal/upstream/carry"
	"runshim/normalize/value"
)

var (
	service   = Object{"google_cloud_run_v2_service", "p", "l", "a"}
	serviceV1 = Object{"google_cloud_run_service", "p", "l", "a"}
	// plan is for a pin that knows only the description.
	plan = carry.Plan{Before: value.Null(cty.Object(map[string]cty.Type{"description": cty.String}))}
)

// A reply is what the server answers, or what upstream gets.
type reply struct {
	status int
	body   string
}

func refusal(status int, code, message string) reply {
	return reply{status, fmt.Sprintf(`{"error":{"code":%d,"status":%q,"message":%q}}`, status, code, message)}
}

// A fixture is an update whose proxy leads to a server with prepared replies. The test plays upstream.
type fixture struct {
	*testing.T
	*Update
	server *httptest.Server

	mu       sync.Mutex
	replies  []reply
	requests []string
}

func start(t *testing.T, object Object, replies ...reply) *fixture {
	f := &fixture{T: t, replies: replies}
	f.server = httptest.NewServer(http.HandlerFunc(f.serve))
	t.Cleanup(f.server.Close)
	p, err := Start(Config{Getenv: func(name string) string {
		return map[string]string{v1.variable: f.server.URL + "/{{location}}/", v2.variable: f.server.URL + "/v2/"}[name]
	}})
	rt.Must(t, err)
	t.Cleanup(p.Close)
	f.Update, err = p.Begin(t.Context(), object)
	rt.Must(t, err)
	return f
}

func (f *fixture) serve(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	f.requests = append(f.requests, fmt.Sprintf("%s %s %s %s", r.Method, r.URL, r.Header.Get("Authorization"), body))
	if len(f.replies) == 0 {
		panic(http.ErrAbortHandler)
	}
	next := f.replies[0]
	f.replies = f.replies[1:]
	w.Header().Set("Location", "/elsewhere")
	w.Header().Set("Content-Encoding", "gzip")
	w.WriteHeader(next.status)
	packed := gzip.NewWriter(w)
	_, _ = io.WriteString(packed, next.body)
	_ = packed.Close()
}

func (f *fixture) seen() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.requests
}

func (f *fixture) url(path string) string { return f.object.fill(f.proxy.Endpoint(f.kind.api) + path) }

func (f *fixture) send(method, url, body string) reply {
	f.Helper()
	request, err := http.NewRequestWithContext(f.Context(), method, url+"?alt=json", strings.NewReader(body))
	rt.Must(f.T, err)
	request.Header.Set("Authorization", "Bearer token")
	response, err := http.DefaultClient.Do(request)
	rt.Must(f.T, err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	rt.Must(f.T, err)
	return reply{response.StatusCode, string(answer)}
}

func (f *fixture) get() reply { return f.send("GET", f.url(f.kind.paths[0]), "") }

func (f *fixture) put() reply {
	return f.send(f.kind.api.update, f.url(f.kind.paths[0]), `{"description":"new"}`)
}

// attempt reads, and then sends a write so many times. It returns the last reply.
func (f *fixture) attempt(times int) (last reply, result Result) {
	f.Read(func() { f.get() })
	result = f.Write(plan, func() {
		for range times {
			last = f.put()
		}
	})
	return last, result
}

var (
	live    = reply{200, `{"etag":"\"1\"","description":"old","future":1}`}
	aborted = refusal(409, "ABORTED", "stale")
)

func TestAWriteRestsOnTheLatestRead(t *testing.T) {
	const operation = "projects/p/locations/l/operations/1"
	later := reply{200, `{"etag":"3","future":3}`}
	f := start(t, service, later, live, later, reply{200, `{"name":"` + operation + `"}`}, reply{200, "done"})
	f.Read(func() { f.get() })
	f.Read(func() { f.get() })
	f.Write(plan, func() {
		f.get()
		f.put()
		if got := f.send("GET", f.url(operation), ""); got != (reply{200, "done"}) {
			t.Errorf("the operation is %v", got)
		}
	})
	want := `PATCH /v2/projects/p/locations/l/services/a?alt=json Bearer token {"description":"new","future":1,"etag":"\"1\""}`
	if got := f.seen()[3]; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestV1GetsItsVersionAndLocation(t *testing.T) {
	f := start(t, serviceV1, reply{200, `{"metadata":{"resourceVersion":"7"}}`}, reply{200, "{}"})
	f.attempt(1)
	rt.Contains(t, f.seen()[1], "PUT /l/apis/serving.knative.dev/v1/namespaces/p/services/a?", `"metadata":{"resourceVersion":"7"}`)
}

func TestWhatUpstreamHearsOfAWrite(t *testing.T) {
	for name, c := range map[string]struct {
		replies []reply
		status  int
		want    Result
	}{
		"a conflict":             {[]reply{aborted}, statusFinal, Result{Conflict: true}},
		"a conflict after a 429": {[]reply{refusal(429, "", ""), aborted}, statusFinal, Result{Conflict: true}},
		"a conflict after a 503": {[]reply{refusal(503, "", ""), aborted}, statusFinal, Result{Conflict: true, Unanswered: true}},
		"a conflict as 412":      {[]reply{refusal(412, "", "")}, statusFinal, Result{Conflict: true}},
		"a conflict as 400":      {[]reply{refusal(400, "FAILED_PRECONDITION", "The ETag differs.")}, statusFinal, Result{Conflict: true}},
		"a used revision name":   {[]reply{refusal(409, "ALREADY_EXISTS", "Revision named a-1")}, statusFinal, Result{}},
		"a missing object":       {[]reply{refusal(404, "NOT_FOUND", "")}, 404, Result{}},
		"a redirect":             {[]reply{{307, ""}}, statusFinal, Result{Unanswered: true}},
		"no answer":              {nil, http.StatusBadGateway, Result{Unanswered: true}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, service, append([]reply{live}, c.replies...)...)
			if last, result := f.attempt(max(1, len(c.replies))); last.status != c.status || result != c.want {
				t.Errorf("got %v and %+v, want %d and %+v", last, result, c.status, c.want)
			}
		})
	}
}

func TestA409ThatOutlastsAFreshReadIsNoConflict(t *testing.T) {
	other := refusal(409, "", "It is locked.")
	f := start(t, service, live, other, live, other)
	if _, result := f.attempt(1); !result.Conflict {
		t.Error("the first is no conflict")
	}
	last, result := f.attempt(1)
	if result.Conflict {
		t.Error("the second is a conflict")
	}
	rt.Contains(t, last.body, "Error 409: It is locked.")
}

func TestARefusalNamesTheCopiedFields(t *testing.T) {
	invalid := refusal(400, "INVALID_ARGUMENT", "No.")
	f := start(t, service, live, invalid, reply{200, `{"etag":"2"}`}, invalid)
	last, result := f.attempt(1)
	rt.Contains(t, result.Advice, "\n  future\n", Switch)
	if last != invalid || len(f.seen()) != 2 {
		t.Errorf("got %v after %q", last, f.seen())
	}
	if _, result := f.attempt(1); result.Advice != "" {
		t.Errorf("with nothing copied: %s", result.Advice)
	}
}

func TestNothingElseIsPassedOn(t *testing.T) {
	f := start(t, service, live, aborted)
	refused := func(what string, got reply) {
		t.Helper()
		if got.status != http.StatusForbidden && got.status != statusFinal {
			t.Errorf("%s: got %v", what, got)
		}
	}
	object := f.url(f.kind.paths[0])
	refused("a read out of turn", f.get())
	f.Write(plan, func() { refused("a write with no read", f.put()) })
	f.Read(func() {
		refused("a write during a read", f.put())
		refused("another random path", f.send("GET", strings.Replace(object, f.proxy.secret, "guess", 1), ""))
		refused("another object", f.send("GET", object+"b", ""))
		refused("a path that leads away", f.send("GET", object+"/../b", ""))
		f.get()
	})
	f.Write(plan, func() {
		refused("a deletion", f.send("DELETE", object, ""))
		refused("a policy", f.send("POST", object+":setIamPolicy", ""))
		refused("another operation", f.send("GET", f.url("projects/p/locations/l/operations/1"), ""))
		f.put()
		refused("a write after the conflict", f.put())
	})
	f.End()
	f.Read(func() { refused("a read after the end", f.get()) })
	if len(f.seen()) != 2 {
		t.Errorf("passed on %q", f.seen())
	}
}

func TestOneUpdateOfAnObjectAtATime(t *testing.T) {
	f := start(t, service)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.proxy.Begin(ctx, service); err == nil {
		t.Error("two updates are under way")
	}
	_, err := f.proxy.Begin(ctx, serviceV1)
	rt.Must(t, err)
	go f.End()
	_, err = f.proxy.Begin(t.Context(), service)
	rt.Must(t, err)
}

func TestErrorsAndLogsDoNotNameTheProxy(t *testing.T) {
	f := start(t, serviceV1)
	f.server.Close()
	var got reply
	f.Read(func() { got = f.get() })
	if got.status != statusFinal || strings.Contains(got.body, "token") {
		t.Errorf("a server that is down gave %v", got)
	}
	rt.Contains(t, got.body, f.server.URL+"/l/apis/")
	if got, want := f.Reword("googleapi: Error 424: Get "+f.url("x")), "Get "+f.server.URL+"/l/x"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	var log strings.Builder
	_, _ = io.WriteString(f.proxy.Censor(&log), "GET /"+f.proxy.secret+"/v2/\n")
	if log.String() != "GET /runshim-proxy/v2/\n" {
		t.Errorf("the log has %q", &log)
	}
}
