package proxy

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// serveBy points both endpoints at a handler, and returns its address.
func (p *project) serveBy(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	p.T.Cleanup(server.Close)
	p.Setenv(variableV1, server.URL+"/v1/")
	p.Setenv(variableV2, server.URL+"/v2/")
	return server.URL
}

func TestARefusedFieldIsNamedAndNeverLeftOut(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{})
	p.apply(0, "created")
	p.addUnknownField()
	p.Emulator.SetOptions(emulator.Options{RefusesSentBack: true})
	output := p.apply(1, "edited").Unwrapped()
	rt.Contains(t, output, "Error 400", " template.containers.0.futureSetting", " spec.template.spec.containers.0.futureSetting",
		`disable = ["proxy"]`, "RUNSHIM_DISABLE=proxy")
	lacks(t, "the error", output, token)
	for _, ref := range both {
		if writes := p.writes(ref); len(writes) != 1 || !gjson.GetBytes(writes[0].Body, ref.Kind.Path(unknownField)).Exists() {
			t.Errorf("%s got %d writes, want one with the field", ref, len(writes))
		}
	}
	p.Live("env.MODE", "created")

	p.Setenv("RUNSHIM_DISABLE", "proxy")
	p.apply(0, "edited")
	p.Live("env.MODE", "edited")
}

func TestErrorsNameTheRealEndpoint(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{})
	p.apply(0, "created")
	front := p.front()
	endpoint := p.serveBy(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			front.ServeHTTP(w, r)
			return
		}
		connection, _, _ := w.(http.Hijacker).Hijack()
		_, _ = connection.Write([]byte("This is no HTTP.\r\n\r\n"))
		_ = connection.Close()
	})
	output := p.apply(1, "edited").Unwrapped()
	rt.Contains(t, output, endpoint+"/v2/projects/", endpoint+"/v1/apis/")
	lacks(t, "the error", strings.ReplaceAll(output, endpoint, ""), "127.0.0.1", token, "424")
}

// Upstream sends a request again after a 503. If the first was carried out, the second is stale.
func TestAWriteWhoseAnswerIsLost(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{})
	p.apply(0, "created")
	p.addUnknownField()
	var answered sync.Map
	front := p.front()
	p.serveBy(func(w http.ResponseWriter, r *http.Request) {
		if _, isAgain := answered.LoadOrStore(r.Method, true); isAgain || r.Method == http.MethodGet {
			front.ServeHTTP(w, r)
			return
		}
		front.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	lacks(t, "the output", p.apply(0, "edited").Unwrapped(), "runshim:")
	p.Live("env.MODE", "edited")
	p.Live(unknownField, "kept")
	p.TF(0, "plan", "-detailed-exitcode")

	// The apply still waits for the revision, and says that it has failed.
	answered.Clear()
	for _, ref := range both {
		for range 3 {
			p.Emulator.InterruptNextWrite(ref, emulator.Interruption{NotReady: true})
		}
	}
	if output := p.apply(1, "broken").Unwrapped(); strings.Count(output, "Error: ") != 2 {
		t.Errorf("want both updates to fail:\n%s", output)
	}
}

func TestAnUnansweredWriteIsToldOfWhenEveryTryEndsInAConflict(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{})
	p.apply(0, "created")
	for _, ref := range both {
		p.Emulator.BeforeEveryWrite(ref, func() {
			count := emulator.Quote(strconv.Itoa(len(p.Emulator.Requests())))
			if err := p.Emulator.Edit(ref, emulator.Change{Path: "label.count", JSON: count}); err != nil {
				t.Error(err)
			}
		})
	}
	p.Emulator.InterruptNextWrite(service, emulator.Interruption{Status: http.StatusServiceUnavailable})
	output := p.apply(1, "edited").Unwrapped()
	rt.Contains(t, output, "google_cloud_run_v2_service service: one request got no clear answer")
	lacks(t, "the output", output, "Error updating", "googleapi", "google_cloud_run_service v1: one request", "similar warning")
	p.Live("env.MODE", "created")
}
