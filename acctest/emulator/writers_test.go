package emulator_test

import (
	"maps"
	"net/http"
	"testing"

	"github.com/tidwall/sjson"

	"runshim/acctest/emulator"
)

func (c client) read(e endpoint) string {
	c.Helper()
	return c.call(200, http.MethodGet, e.object, "").Raw
}

func (c client) serves(ref emulator.Ref, want map[int]int64) {
	c.Helper()
	if got := c.Serving(ref); !maps.Equal(got, want) {
		c.Errorf("%s serves %v, want %v", ref, got, want)
	}
}

func TestAWriteAfterAnotherWriterIsStaleIfItIsConditional(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		deploy := func() {
			if err := c.Edit(ref, text("image", "theirs")); err != nil {
				c.Error(err)
			}
		}
		c.InterruptNextWrite(ref, emulator.Interruption{Before: deploy})
		if status := c.call(409, e.update, e.object, c.read(e)).Get("error.status").Str; status != "ABORTED" {
			c.Errorf("a stale write got %s", status)
		}
		if requests := c.Requests(); !requests[len(requests)-1].Stale {
			c.Error("the write is not listed as stale")
		}
		c.has(ref, "image", "theirs", "lastModifier", emulator.OutsideAccount)

		c.BeforeEveryWrite(ref, deploy)
		c.call(409, e.update, e.object, c.read(e))
		c.call(409, e.update, e.object, c.read(e))
		c.call(200, e.update, e.object, e.with("", minimal))
		c.BeforeEveryWrite(ref, nil)
		c.call(200, e.update, e.object, c.read(e))
		c.has(ref, "image", "example.com/app:1", "lastModifier", emulator.ClientAccount, generation(ref), "7")
	})
}

func TestAUsedRevisionNameIsNoStaleWrite(t *testing.T) {
	forKinds(t, func(c client, _ emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("api-one", minimal))
		status := c.call(409, e.update, e.object, e.with("api-one", minimal+`,"futureFlag":true`)).Get("error.status").Str
		if status != "ALREADY_EXISTS" || c.Requests()[1].Stale {
			c.Errorf("got %s, %+v", status, c.Requests()[1])
		}
	}, emulator.Job)
}

func TestFutureFieldsAreStoredAtAnyDepthUntilOmitted(t *testing.T) {
	const runtime = `"volumes":[{"name":"cloudsql","futureKind":"sql"},{"name":"files","futureKind":"files"}],
		"containers":[{"image":"a","env":[{"name":"A"}],"startupProbe":{"tcpSocket":{}}}]`
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		paths := []string{
			"futureFlag", "runtime.futureBlock.size", "containers.0.futureFlag",
			"containers.0.env.0.futureFlag", "containers.0.startupProbe.tcpSocket.futureFlag",
		}
		if ref.Kind != emulator.Job {
			paths = append(paths, "traffic.0.futureFlag")
		}
		c.call(200, http.MethodPost, e.create, e.with("", runtime))
		c.has(ref, "volumes.#.name", `["files","cloudsql"]`, "volumes.#.futureKind", `["files","sql"]`)
		for _, path := range paths {
			c.check(c.Edit(ref, text(path, "set")))
		}
		c.call(200, e.update, e.object, c.read(e))
		for _, path := range paths {
			c.has(ref, path, "set")
		}
		c.call(400, e.update, e.object, e.with("", minimal+`,"noSuchField":true`))
		c.call(200, e.update, e.object, e.with("", runtime))
		for _, path := range paths {
			c.has(ref, path, "")
		}
	})
}

func TestFutureFieldsSurviveAWriteThroughTheOtherVersion(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	v1, v2 := emulator.Ref{Kind: emulator.ServiceV1, Name: "api"}, emulator.Ref{Kind: emulator.Service, Name: "api"}
	c.call(200, http.MethodPost, e.create, e.with("", minimal+`,"futureSize":2`))
	c.check(c.Edit(v2, text("futureMode", "on"), emulator.Change{Path: "sshEnabled", JSON: "true"}))
	c.check(c.Edit(v1, text("image", "theirs")))
	c.has(v1, "spec.futureMode", "on", "runtime.futureSize", "2")
	c.has(v2, "futureMode", "on", "runtime.futureSize", "2", "sshEnabled", "true")
}

func TestOutputOnlyFieldsAreIgnored(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		body, err := sjson.Set(c.read(e), "reconciling", true)
		c.check(err)
		c.call(200, e.update, e.object, body)
		c.has(ref, "reconciling", "")
	}, emulator.ServiceV1)
}

func TestTrafficStaysOnReadyRevisions(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		hasStatus := func(ready bool, lastReady, lastCreated string) {
			c.Helper()
			if ref.Kind == emulator.ServiceV1 {
				c.has(ref, "status.conditions.0.status", map[bool]string{true: "True", false: "False"}[ready],
					"status.latestReadyRevisionName", lastReady, "status.latestCreatedRevisionName", lastCreated)
				return
			}
			prefix := e.object[len("/v2/"):] + "/revisions/"
			c.has(ref, "terminalCondition.state", map[bool]string{true: "CONDITION_SUCCEEDED", false: "CONDITION_FAILED"}[ready],
				"latestReadyRevision", prefix+lastReady, "latestCreatedRevision", prefix+lastCreated)
		}
		const named = "[trafficStatuses.0.revision,instanceSplitStatuses.0.revision,status.traffic.0.revisionName].0"
		c.call(200, http.MethodPost, e.create, e.with("api-one", minimal))
		c.call(200, e.update, e.object, e.with("api-two", minimal))
		c.call(200, e.update, e.object, e.with("api-bad", minimal))
		c.check(c.FailLastWrite(ref))
		hasStatus(false, "api-two", "api-bad")
		c.serves(ref, map[int]int64{2: 100})

		c.check(c.RollBack(ref, 1))
		hasStatus(false, "api-two", "api-bad")
		c.has(ref, named, "api-one", "revision", "api-bad")
		c.check(c.RollBack(ref, 3))
		c.has(ref, named, "api-one")
		c.check(c.RollBack(ref, 0))
		c.serves(ref, map[int]int64{2: 100})

		c.check(c.Edit(ref, text("revision", "api-good")))
		hasStatus(true, "api-good", "api-good")
		c.serves(ref, map[int]int64{2: 100})
		c.call(200, e.update, e.object, e.with("api-good", minimal))
		c.serves(ref, map[int]int64{4: 100})
	}, emulator.Job)
}
