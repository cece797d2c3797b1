package emulator_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/acctest/emulator"
)

func TestLifeCycleIsRecorded(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		body := e.with("", minimal)
		reply := c.call(200, http.MethodPost, e.create, body)
		if ref.Kind != emulator.ServiceV1 && (!reply.Get("done").Bool() || !reply.Get("response.uid").Exists()) {
			c.Errorf("not a finished operation: %s", reply)
		}
		c.call(409, http.MethodPost, e.create, body)
		c.call(200, http.MethodGet, e.object, "")
		c.call(200, http.MethodDelete, e.object, "")
		c.call(404, e.update, e.object, body)

		var got []string
		for _, r := range c.Requests() {
			got = append(got, fmt.Sprintf("%s %s %d write=%t body=%t", r.Method, r.Ref.Name, r.Status, r.IsWrite(), string(r.Body) == body))
		}
		want := []string{
			"POST api 200 write=true body=true", "POST api 409 write=true body=true", "GET api 200 write=false body=false",
			"DELETE api 200 write=true body=false", e.update + " api 404 write=true body=true",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			c.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func TestAMappingCannotBeUpdated(t *testing.T) {
	const body = `{"apiVersion":"domains.cloudrun.com/v1","kind":"DomainMapping","metadata":{"name":"www.example.com"},"spec":{"routeName":"api"}}`
	c := start(t, emulator.Options{})
	c.call(200, http.MethodPost, mappings, body)
	c.call(405, http.MethodPut, mappings+"/www.example.com", body)
	c.has(emulator.Ref{Kind: emulator.DomainMapping, Name: "www.example.com"},
		"spec.certificateMode", "", "status.mappedRouteName", "api", "annotation.serving.knative.dev/creator", "deployer@example.com")
}

func TestProjectsAreSeparate(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	c.call(200, http.MethodPost, e.create, e.with("", minimal))
	c.call(404, http.MethodGet, "/v2/projects/other/locations/us-central1/services/api", "")
}

func TestTheProxyForwardsNothing(t *testing.T) {
	c := start(t, emulator.Options{})
	proxy, err := url.Parse(c.Environment()["HTTPS_PROXY"])
	c.check(err)
	reached := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got through") })
	for _, target := range []*httptest.Server{httptest.NewServer(reached), httptest.NewTLSServer(reached)} {
		t.Cleanup(target.Close)
		browser := target.Client()
		browser.Transport.(*http.Transport).Proxy = http.ProxyURL(proxy)
		if response, err := browser.Get(target.URL); err == nil {
			c.check(response.Body.Close())
			if response.StatusCode != http.StatusForbidden {
				t.Errorf("%s: got %s", target.URL, response.Status)
			}
		}
	}
}

func TestIAMPolicySurvivesUpdatesAndChecksItsEtag(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	c.call(200, http.MethodPost, e.create, e.with("", minimal))
	etag := c.call(200, http.MethodGet, e.object+":getIamPolicy", "").Get("etag").Raw
	body := `{"policy":{"etag":` + etag + `,"bindings":[{"role":"roles/run.invoker","members":["allUsers"]}]}}`
	c.call(200, http.MethodPost, e.object+":setIamPolicy", body)
	c.call(409, http.MethodPost, e.object+":setIamPolicy", body)
	c.call(200, e.update, e.object, e.with("", minimal))
	if policy := c.call(200, http.MethodGet, e.object+":getIamPolicy", ""); policy.Get("bindings.0.members.0").Str != "allUsers" {
		t.Errorf("got %s", policy)
	}
}

func TestFailingReads(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	c.FailReads(true)
	c.call(200, http.MethodPost, e.create, e.with("", minimal))
	c.call(403, http.MethodGet, e.object, "")
	c.FailReads(false)
	c.call(200, http.MethodGet, e.object, "")
}

func TestAHeldWriteLandsOnRelease(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	hold, done := c.HoldWrites(), make(chan error)
	go func() {
		response, err := c.send(http.MethodPost, e.create, e.with("", minimal))
		if err == nil {
			err = response.Body.Close()
		}
		done <- err
	}()
	<-hold.Arrived()
	c.call(404, http.MethodGet, e.object, "")
	hold.Release()
	c.check(<-done)
	c.call(200, http.MethodGet, e.object, "")
}

func TestAThousandServices(t *testing.T) {
	c, body := start(t, emulator.Options{}), endpoints[emulator.Service].with("", minimal)
	for i := range 1000 {
		c.call(200, http.MethodPost, fmt.Sprintf("%sservices?serviceId=api-%d", v2, i), body)
	}
	if n := len(c.Refs()); n != 1000 {
		t.Errorf("got %d services", n)
	}
}

func TestAWriteMayLandAndNotBecomeReady(t *testing.T) {
	c, e := with(t, emulator.Options{}, apiV2, minimal), endpoints[emulator.Service]
	c.InterruptNextWrite(apiV2, emulator.Interruption{NotReady: true})
	if operation := c.call(200, e.update, e.object, e.with("", `"containers":[{"image":"bad"}]`)); !operation.Get("error").Exists() {
		t.Errorf("the operation succeeded: %s", operation)
	}
	c.has(apiV2, "image", "bad", "generation", "2", "terminalCondition.state", "CONDITION_FAILED")
	c.has(apiV1, "status.conditions.0.status", "False",
		"status.latestReadyRevisionName", "api-00001-rev", "status.latestCreatedRevisionName", "api-00002-rev")
	c.check(c.Edit(apiV2, text("image", "good")))
	c.has(apiV1, "status.conditions.0.status", "True", "status.latestReadyRevisionName", "api-00003-rev")
}

func TestReadsMayFailSoonAfterAWrite(t *testing.T) {
	c, e := with(t, emulator.Options{}, apiV2, minimal), endpoints[emulator.Service]
	c.FailReadsAfterWrite(apiV2, 1)
	c.call(200, http.MethodGet, e.object, "")
	c.call(200, e.update, e.object, e.with("", minimal))
	for _, status := range []int{200, 503, 503} {
		c.call(status, http.MethodGet, e.object, "")
	}
	c.FailReads(false)
	c.call(200, http.MethodGet, e.object, "")
}
