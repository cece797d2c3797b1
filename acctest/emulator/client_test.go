package emulator_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

const (
	v2       = "/v2/projects/demo-project/locations/us-central1/"
	services = "/v1/apis/serving.knative.dev/v1/namespaces/demo-project/services"
	mappings = "/v1/apis/domains.cloudrun.com/v1/namespaces/demo-project/domainmappings"
)

// An endpoint says how to write an object named "api" of one kind. In body, RUNTIME
// stands for its containers and volumes, and REVISION for its revision's name.
type endpoint struct{ create, object, update, body string }

var endpoints = map[emulator.Kind]endpoint{
	emulator.Service:    {v2 + "services?serviceId=api", v2 + "services/api", http.MethodPatch, `{"template":{"revision":"REVISION",RUNTIME}}`},
	emulator.WorkerPool: {v2 + "workerPools?workerPoolId=api", v2 + "workerPools/api", http.MethodPatch, `{"template":{"revision":"REVISION",RUNTIME}}`},
	emulator.Job:        {v2 + "jobs?jobId=api", v2 + "jobs/api", http.MethodPatch, `{"template":{"template":{RUNTIME}}}`},
	emulator.ServiceV1: {services, services + "/api", http.MethodPut, `{"apiVersion":"serving.knative.dev/v1","kind":"Service",
		"metadata":{"name":"api"},"spec":{"template":{"metadata":{"name":"REVISION"},"spec":{RUNTIME}}}}`},
}

const minimal = `"containers":[{"image":"example.com/app:1"}]`

func (e endpoint) with(revision, runtime string) string {
	return strings.NewReplacer("REVISION", revision, "RUNTIME", runtime).Replace(e.body)
}

type client struct {
	*testing.T
	*emulator.Emulator
}

func start(t *testing.T, options emulator.Options) client {
	e := emulator.Start(options)
	t.Cleanup(e.Close)
	return client{t, e}
}

// forKinds runs a test on a new emulator for each kind that has containers, but for those left out.
func forKinds(t *testing.T, test func(client, emulator.Ref, endpoint), except ...emulator.Kind) {
	for kind, endpoint := range endpoints {
		if !slices.Contains(except, kind) {
			t.Run(string(kind), func(t *testing.T) {
				test(start(t, emulator.Options{}), emulator.Ref{Kind: kind, Name: "api"}, endpoint)
			})
		}
	}
}

func (c client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c client) send(method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(c.Context(), method, c.URL()+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer token")
	return http.DefaultTransport.RoundTrip(request)
}

func (c client) call(status int, method, path, body string) gjson.Result {
	c.Helper()
	response, err := c.send(method, path, body)
	c.check(err)
	reply, err := io.ReadAll(response.Body)
	c.check(err)
	c.check(response.Body.Close())
	if response.StatusCode != status {
		c.Fatalf("%s %s: got %d, want %d: %s", method, path, response.StatusCode, status, reply)
	}
	return gjson.ParseBytes(reply)
}

// has checks pairs of a path and its value, which is empty for an absent one.
func (c client) has(ref emulator.Ref, pairs ...string) {
	c.Helper()
	object, _ := c.Get(ref)
	for pair := range slices.Chunk(pairs, 2) {
		got := gjson.GetBytes(object, ref.Kind.Path(pair[0]))
		if got.String() != pair[1] || got.Exists() == (pair[1] == "") {
			c.Errorf("%s has %s = %s, want %q", ref, pair[0], got.Raw, pair[1])
		}
	}
}

func text(path, value string) emulator.Change {
	return emulator.Change{Path: path, JSON: emulator.Quote(value)}
}
