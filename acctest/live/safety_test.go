package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestAProjectAndARegionAreRequired(t *testing.T) {
	for _, c := range []struct{ project, region, says string }{
		{"", "us-central1", "make live PROJECT="},
		{"my-project", "", "make live PROJECT="},
		{"My Project", "us-central1", "is not a project's ID"},
		{"123456789012", "us-central1", "is not a project's ID"},
		{"my-project", "us-central1-a", "is not a region"},
		{"my-project", "example.com/", "is not a region"},
	} {
		_, err := googleTarget(c.project, c.region)
		rt.Fails(t, err, c.says)
	}
}

// It starts no command: it only reads the environment that one would get.
func TestAtGoogleNothingPointsAtTheEmulator(t *testing.T) {
	target, err := googleTarget("my-project", "europe-west1")
	rt.Must(t, err)
	w, err := target.workspace(t.Context(), machine.Rig)
	rt.Must(t, err)
	defer w.Close()
	for _, variable := range w.Environ(rig.Installed) {
		if strings.Contains(variable, strings.TrimPrefix(w.Emulator.URL(), "http://")) || strings.HasPrefix(variable, "GOOGLE_") {
			t.Errorf("the environment has %s", variable)
		}
	}
}

func TestMissingCredentialsStopItBeforeItAsks(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, emulator.Options{}, allChecks())
	loggedIn := tr.target.gcloudCommand
	tr.target.gcloudCommand = func(ctx context.Context, args ...string) (*exec.Cmd, error) {
		cmd, err := loggedIn(ctx, args...)
		if err == nil {
			cmd.Env = slices.DeleteFunc(cmd.Env, func(entry string) bool { return strings.HasPrefix(entry, "CLOUDSDK_AUTH_") })
		}
		return cmd, err
	}
	_, err := tr.start(t.Context(), "yes\n")
	rt.Fails(t, err, "there are no credentials: run `gcloud auth login`")
	tr.wroteNothing()
}

func TestAnUnfitProjectStopsItBeforeItAsks(t *testing.T) {
	const disabled = `{"error":{"code":403,"message":"Off.","details":[{"@type":"type.googleapis.com/google.rpc.ErrorInfo","reason":"SERVICE_DISABLED"}]}}`
	allButDelete := slices.DeleteFunc(permissions(), func(p string) bool { return p == "run.jobs.delete" })
	for says, c := range map[string]struct {
		call   string
		status int
		reply  string
	}{
		"the credentials were refused":                               {":testIamPermissions", 401, `{"error":{"code":401}}`},
		"gcloud services enable cloudresourcemanager.googleapis.com": {":testIamPermissions", 403, disabled},
		"check that the project exists":                              {":testIamPermissions", 404, `{"error":{"code":404}}`},
		"lacks run.jobs.delete in demo-project":                      {":testIamPermissions", 200, `{"permissions":["` + strings.Join(allButDelete, `","`) + `"]}`},
		"gcloud services enable run.googleapis.com":                  {"/v2/", 403, disabled},
		"roles/iam.serviceAccountUser":                               {"validateOnly", 403, `{"error":{"code":403,"message":"Permission 'iam.serviceaccounts.actAs' denied."}}`},
		"cannot be listed":                                           {"/workerPools", 403, `{"error":{"code":403}}`},
	} {
		tr := quickTrial(t, "generation")
		tr.answer(c.call, c.status, c.reply)
		output, err := tr.start(t.Context(), "yes\n")
		rt.Fails(t, err, "nothing was created", says)
		if tr.wroteNothing(); output != "" {
			t.Errorf("%s: it printed %s", says, output)
		}
	}
}

// plant makes a service that the suite did not.
func (tr *trial) plant(name, runID string) {
	body := fmt.Appendf(nil, `{"labels":{%q:%q},"template":{"containers":[{"image":"app"}]}}`, label, runID)
	rt.Must(tr.t, tr.target.emulator.Create(emulator.Ref{Kind: emulator.Service, Name: name}, body))
}

func TestOnlyYesStartsIt(t *testing.T) {
	for _, answer := range []string{"", "\n", "no\n", "y\n"} {
		tr := quickTrial(t, "generation")
		tr.plant("runshim-live-old-1", "old")
		output, err := tr.start(t.Context(), answer)
		rt.Fails(t, err, "the answer was not yes")
		rt.Contains(t, output, "project demo-project", "1 jobs", `service "runshim-live-old-1"`)
		tr.wroteNothing()
	}
}

func TestASecondRunClearsWhatTheFirstLeftAndNothingElse(t *testing.T) {
	tr := quickTrial(t, "generation", "v1-keys", "pool-defaults")
	tr.plant("api", "old")
	tr.plant("runshim-live-mine-1", "")
	tr.plant("runshim-live-old-1", "other")
	direct := tr.target
	tr.answer("DELETE ", 403, `{"error":{"code":403}}`)
	_, err := tr.start(t.Context(), "yes\n")
	rt.Fails(t, err, "may remain: run this again")
	if left := tr.target.emulator.Refs(); len(left) != 6 {
		t.Fatalf("the first run left %s", left)
	}

	tr.target = direct
	_, err = tr.start(t.Context(), "yes\r\n")
	rt.Must(t, err)
	tr.leaves("api", "runshim-live-mine-1", "runshim-live-old-1")
}

func TestAnInterruptDuringACreationLeavesNothing(t *testing.T) {
	tr := quickTrial(t, "generation")
	tr.story = story
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	hold := tr.target.emulator.HoldWrites()
	go func() {
		<-hold.Arrived()
		tr.plant("runshim-live-later-1", "later") // Another run has begun.
		interrupt()
		hold.Release()
	}()
	_, err := tr.start(ctx, "yes\n")
	rt.Fails(t, err, "interrupted")
	tr.reports(held)
	tr.leaves("runshim-live-later-1")
	if requests := tr.target.emulator.Requests(); len(requests) != 2 || requests[1].Method != http.MethodDelete {
		t.Errorf("want a creation and its deletion: %+v", requests)
	}
}

func TestTheReportOfAFailedRunNamesNobody(t *testing.T) {
	tr := quickTrial(t, "generation", "job-defaults", "connector")
	secrets := []string{emulator.Project, emulator.DefaultServiceAccount, "someone@example.com", "123456789012", "other-project", token, "h4sh"}
	tr.checks = append(tr.checks, check{name: "leaky", rules: []string{"learned"}, kind: emulator.Service, run: func(p *probe) {
		p.writes(fields{"description": emulator.Quote("demo-project someone@example.com projects/other-project " + token)})
		p.has(values{"description": "", "uri": "", "urls": "", "name": "", "template.serviceAccount": "another"})
	}})
	tr.answer("POST /v2/projects/demo-project/locations/us-central1/jobs", 403, `{"error":{"code":403,"message":"Folder of Acme says no."}}`)
	output, err := tr.start(t.Context(), "yes\n")
	rt.Fails(t, err, "1 contradicted, and 3 could not be run")
	rt.Contains(t, output, "Acme")
	tr.reports(skipped, "job-defaults", "generation", "connector")
	tr.leaves()
	report := rt.Read(t, tr.reportPath)
	rt.Contains(t, report, "the API answered 403", "`uri` is", "| learned |")
	for _, secret := range append(secrets, "Acme") {
		if strings.Contains(report, secret) {
			t.Errorf("the report has %s:\n%s", secret, report)
		}
	}
}

// The emulator finishes every write at once, and Cloud Run does not.
func TestItWaitsForAWriteAndRetriesADeletion(t *testing.T) {
	t.Parallel()
	tr := quickTrial(t, "absent-stage", "v1-keys")
	var polls, readsOfV1, deletions atomic.Int32
	tr.intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		switch {
		case strings.Contains(r.URL.Path, "/operations/"):
			polls.Add(1)
			_, _ = fmt.Fprint(w, `{"done":true}`)
		case r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/jobs"):
			finished := httptest.NewRecorder()
			emulator.ServeHTTP(finished, r)
			_, _ = fmt.Fprintf(w, `{"name":%s}`, gjson.Get(finished.Body.String(), "name").Raw)
		case r.Method == http.MethodGet && strings.Contains(r.URL.Path, "/namespaces/") && readsOfV1.Add(1) == 1:
			_, _ = fmt.Fprint(w, `{"metadata":{"generation":2},"status":{"observedGeneration":1,"conditions":[{"type":"Ready","status":"False"}]}}`)
		case r.Method == http.MethodDelete && deletions.Add(1) <= 4:
			w.WriteHeader(http.StatusConflict)
		default:
			emulator.ServeHTTP(w, r)
		}
	})
	_, err := tr.start(t.Context(), "yes\n")
	rt.Must(t, err)
	if tr.leaves(); polls.Load() != 1 {
		t.Errorf("the operation was polled %d times", polls.Load())
	}
}
