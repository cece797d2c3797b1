package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	rt "runshim/internal/repotest"
)

const token = "ya29.not-a-token"

func TestMain(m *testing.M) { machine.Main(m) }

// A trial is a suite on an emulator of its own, whose user answers yes.
type trial struct {
	suite
	t *testing.T
}

func newTrial(t *testing.T, options emulator.Options, checks []check) *trial {
	t.Helper()
	e := emulator.Start(options)
	t.Cleanup(e.Close)
	target, err := emulatedTarget(t.Context(), machine.Rig, e)
	rt.Must(t, err)
	return &trial{suite{target: target, rig: machine.Rig, checks: checks, reportPath: filepath.Join(t.TempDir(), "report.md")}, t}
}

// withoutGcloud saves the seconds that gcloud takes to print a token.
func (tr *trial) withoutGcloud() *trial {
	tr.target.gcloudCommand = func(ctx context.Context, _ ...string) (*exec.Cmd, error) {
		return exec.CommandContext(ctx, "echo", token), nil
	}
	return tr
}

// quickTrial has only the named checks, which need no gcloud.
func quickTrial(t *testing.T, names ...string) *trial {
	t.Helper()
	checks := slices.DeleteFunc(allChecks(), func(c check) bool { return !slices.Contains(names, c.name) })
	if len(checks) != len(names) {
		t.Fatalf("some of %s are not checks", names)
	}
	return newTrial(t, emulator.Options{}, checks).withoutGcloud()
}

// intercept sends the client's calls through a handler, which may pass them on to the emulator.
func (tr *trial) intercept(handle func(w http.ResponseWriter, r *http.Request, emulator http.Handler)) {
	address, err := url.Parse(tr.target.emulator.URL())
	rt.Must(tr.t, err)
	proxy := httputil.NewSingleHostReverseProxy(address)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, proxy) }))
	tr.t.Cleanup(server.Close)
	tr.target.v1Endpoint, tr.target.v2Endpoint, tr.target.projectsEndpoint = server.URL+"/v1/", server.URL+"/", server.URL+"/"
}

// answer gives one reply to each call whose method and URL, as in "GET /v2/...", hold a text.
func (tr *trial) answer(text string, status int, reply string) {
	tr.intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		if !strings.Contains(r.Method+" "+r.URL.String(), text) {
			emulator.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(status)
		_, _ = w.Write([]byte(reply))
	})
}

// start runs the suite, and returns what it printed.
func (tr *trial) start(ctx context.Context, answer string) (string, error) {
	var out strings.Builder
	tr.in, tr.out = strings.NewReader(answer), &out
	err := tr.run(ctx)
	return out.String(), err
}

// reports requires the saved report to have an outcome for exactly these checks.
func (tr *trial) reports(o outcome, want ...string) {
	tr.t.Helper()
	var got []string
	text := rt.Read(tr.t, tr.reportPath)
	for line := range strings.Lines(text) {
		if cells := strings.Split(line, " | "); cells[0] == "| "+string(o) {
			got = append(got, cells[1])
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		tr.t.Errorf("%s (-want +got):\n%s\n%s", o, diff, text)
	}
}

// leaves requires the project to hold exactly these objects.
func (tr *trial) leaves(want ...string) {
	tr.t.Helper()
	var got []string
	for _, ref := range tr.target.emulator.Refs() {
		got = append(got, ref.Name)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		tr.t.Errorf("objects (-want +got):\n%s", diff)
	}
}

func (tr *trial) wroteNothing() {
	tr.t.Helper()
	if slices.ContainsFunc(tr.target.emulator.Requests(), emulator.Request.IsWrite) {
		tr.t.Error("something was written")
	}
}
