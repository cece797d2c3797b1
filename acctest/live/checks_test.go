package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"cloud.google.com/go/run/apiv2/runpb"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"runshim/acctest/emulator"
	rt "runshim/internal/repotest"
	"runshim/normalize"
)

var untestable = []string{"gpu-annotation", "execution-tokens", "mappings", "other-tools"}

func TestTheWholeSuiteHoldsOnTheEmulatorAndIsHarmless(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, emulator.Options{}, allChecks())
	tr.story = story
	output, err := tr.start(t.Context(), "yes\n")
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	tr.reports(skipped, untestable...)
	tr.leaves()

	samples := []string{helloImage, otherHelloImage, placeholderImage, jobImage, poolImage}
	costsOrOpens := regexp.MustCompile(`"(minInstanceCount|manualInstanceCount)":[^0]|minScale|invokerIamDisabled|invoker-iam|ExecutionToken`)
	created := map[emulator.Kind]int{}
	for _, r := range tr.target.emulator.Requests() {
		if r.Method == http.MethodGet || r.Method == http.MethodDelete {
			continue
		}
		at := func(path string) string { return gjson.GetBytes(r.Body, r.Ref.Kind.Path(path)).Str }
		if r.Verb != "" || at("label."+label) == "" || !slices.Contains(samples, at("image")) || costsOrOpens.Match(r.Body) {
			t.Errorf("%s %s %s: %s", r.Method, r.Ref, r.Verb, r.Body)
		}
		if r.Method == http.MethodPost {
			created[r.Ref.Kind]++
		}
	}
	rt.Contains(t, output, fmt.Sprintf(" %d services,", created[emulator.Service]+created[emulator.ServiceV1]),
		fmt.Sprintf(" %d worker pools,", created[emulator.WorkerPool]), "| held | story-stop |")
}

// contradictedBy names the check that each field of emulator.Options must fail, on each kind that it is tried on.
var contradictedBy = map[string][]string{
	"KeepsOmitted":     {"drops-omitted"},
	"UncountedWrites":  {"counts-every-write"},
	"UncountedNoOps":   {"counts-no-ops"},
	"Year2020":         {"since-2020"},
	"Respell":          {"quantities"},
	"ServiceMaximum":   {"maximum"},
	"DropEmptyBlocks":  {"empty-blocks"},
	"ShortConnector":   {"connector"},
	"SortedInstances":  {"instance-order"},
	"ZoneKeys":         {"zone-label"},
	"ProbeLabel":       {"probe-label"},
	"UnmovedEtag":      {"etag-moves-service", "etag-moves-job", "etag-moves-pool"},
	"IgnoresEtag":      {"stale-etag-service", "stale-etag-job", "stale-etag-pool"},
	"RefusesSentBack":  {"sent-back-service", "sent-back-job", "sent-back-pool", "sent-back-v1"},
	"ActionDropsLabel": nil, // It changes an imitated tool, and not the server.
}

// Under -short this leaves out the checks that run gcloud, which take seconds each.
func TestEachModeContradictsItsOwnCheckAlone(t *testing.T) {
	t.Parallel()
	for field := range reflect.TypeFor[emulator.Options]().Fields() {
		t.Run(field.Name, func(t *testing.T) {
			t.Parallel()
			want, ok := contradictedBy[field.Name]
			if !ok {
				t.Fatal("this mode needs a check")
			}
			var options emulator.Options
			reflect.ValueOf(&options).Elem().FieldByIndex(field.Index).SetBool(true)
			tr := newTrial(t, options, allChecks())
			if testing.Short() || want == nil {
				tr.withoutGcloud().checks = slices.DeleteFunc(tr.checks, func(c check) bool { return strings.HasPrefix(c.name, "gcloud-") })
			}
			if output, err := tr.start(t.Context(), "yes\n"); (err == nil) != (want == nil) {
				t.Errorf("got %v:\n%s", err, output)
			}
			tr.reports(contradicted, want...)
			tr.reports(skipped, untestable...)
			tr.leaves()
		})
	}
}

// The emulator takes more than the reference has, since upstream sends more.
func TestChecksSendOnlyWhatTheReferenceHas(t *testing.T) {
	t.Parallel()
	tr := newTrial(t, emulator.Options{}, slices.DeleteFunc(allChecks(), func(c check) bool {
		return c.name == "unknown-field" || strings.HasPrefix(c.name, "gcloud-")
	})).withoutGcloud()
	_, err := tr.start(t.Context(), "yes\n")
	rt.Must(t, err)
	messages := map[emulator.Kind]proto.Message{
		emulator.Service: &runpb.Service{}, emulator.Job: &runpb.Job{}, emulator.WorkerPool: &runpb.WorkerPool{},
	}
	for _, r := range tr.target.emulator.Requests() {
		if message := messages[r.Ref.Kind]; message != nil && len(r.Body) > 0 {
			if err := protojson.Unmarshal(r.Body, message); err != nil {
				t.Errorf("%s: %v", r.Ref, err)
			}
		}
	}
}

func TestARefusalIsASkipOnlyIfItIsAboutWhatDoesNotExist(t *testing.T) {
	for _, c := range []struct {
		check, refused string // The server refuses each body that matches.
		want           outcome
		says           string
	}{
		{"cloudsql-path", `"/db"`, contradicted, "The write got 400"},
		{"cloudsql-last", `"scratch"`, contradicted, "The write got 400"},
		{"instance-order", `-c",.*-a"`, contradicted, "The write got 400"},
		{"full-names", `/buckets/`, contradicted, "The write got 400"},
		{"network-lookup", `\{"subnetwork"`, contradicted, "The write got 400"},
		{"cloudsql-path", `cloudSqlInstance`, skipped, "does not exist got 400"},
		{"cloudsql-path", `container/job`, skipped, "It could not be run"},
	} {
		tr := quickTrial(t, c.check)
		tr.intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
			body, _ := io.ReadAll(r.Body)
			if regexp.MustCompile(c.refused).Match(body) {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			emulator.ServeHTTP(w, r)
		})
		output, _ := tr.start(t.Context(), "yes\n")
		tr.reports(c.want, c.check)
		rt.Contains(t, output, c.says)
	}
}

func TestTheTwoKindsOf409AreToldApart(t *testing.T) {
	for check, reason := range map[string]string{"stale-version": "ALREADY_EXISTS", "revision-reuse-v1": "ABORTED"} {
		tr := quickTrial(t, check)
		tr.intercept(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
			reply := httptest.NewRecorder()
			emulator.ServeHTTP(reply, r)
			w.WriteHeader(reply.Code)
			_, _ = io.WriteString(w, regexp.MustCompile("ABORTED|ALREADY_EXISTS").ReplaceAllString(reply.Body.String(), reason))
		})
		output, _ := tr.start(t.Context(), "yes\n")
		tr.reports(contradicted, check)
		rt.Contains(t, output, "The write got 409 "+reason)
	}
}

func TestEveryCheckNamesRulesThatExist(t *testing.T) {
	affected := map[string][]string{}
	for _, c := range allChecks() {
		affected[c.name] = c.rules
	}
	for _, c := range story {
		affected[c.name] = c.rules
	}
	for name, rules := range affected {
		isUnknown := func(name string) bool {
			return name != normalize.Proxy && !slices.ContainsFunc(normalize.Rules(), func(rule normalize.Rule) bool { return rule.Name == name })
		}
		if len(rules) == 0 || slices.ContainsFunc(rules, isUnknown) {
			t.Errorf("%s affects %q", name, rules)
		}
	}
}

func TestEveryRowOfTheEmulatorsTableNamesItsChecks(t *testing.T) {
	_, table, _ := strings.Cut(rt.Read(t, "../emulator/README.md"), "| Checks |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var want, got []string
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.TrimSpace(row), "|")
		got = append(got, strings.Split(strings.TrimSpace(cells[len(cells)-2]), ", ")...)
	}
	for _, c := range allChecks() {
		want = append(want, c.name)
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-checks +emulator/README.md):\n%s", diff)
	}
}
