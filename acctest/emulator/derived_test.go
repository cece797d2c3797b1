package emulator_test

import (
	"net/http"
	"testing"

	"runshim/acctest/emulator"
)

func TestTheDefaultProbeTakesThePortAndASentOneStays(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		const probePort = "containers.0.startupProbe.tcpSocket.port"
		c.call(200, http.MethodPost, e.create, e.with("", `"containers":[{"image":"a","ports":[{"containerPort":4000}]}]`))
		c.has(ref, probePort, "4000")
		c.check(c.Edit(ref, emulator.Change{Path: "containers.0.ports.0.containerPort", JSON: "5000"}))
		c.has(ref, probePort, "4000")
	}, emulator.Job, emulator.WorkerPool)
}

func TestANetworkIsLookedUpFromItsSubnetwork(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		const network = "runtime.vpcAccess.networkInterfaces.0.network"
		with := func(fields string) string {
			return e.with("", minimal+`,"vpcAccess":{"networkInterfaces":[{`+fields+`}]}`)
		}
		c.call(200, http.MethodPost, e.create, with(`"subnetwork":"one"`))
		c.has(ref, network, "network-of-one")
		c.call(400, e.update, e.object, with(`"subnetwork":"two","network":"network-of-one"`))
		c.call(200, e.update, e.object, with(`"subnetwork":"two","network":"own"`))
		c.has(ref, network, "own")
	}, emulator.ServiceV1)
}

func TestTheProbeLabelMayShowInV2(t *testing.T) {
	const label = "template.label.run.googleapis.com/startupProbeType"
	c, e := start(t, emulator.Options{ProbeLabel: true}), endpoints[emulator.Service]
	c.call(200, http.MethodPost, e.create, e.with("", minimal))
	c.has(apiV2, label, "Default")
	c.check(c.Edit(apiV2, emulator.Change{Path: "containers.0.startupProbe", JSON: `{"httpGet":{}}`}))
	c.has(apiV2, label, "Custom")
}

func TestAnExecutionTokenStartsOneRun(t *testing.T) {
	for _, field := range []string{"startExecutionToken", "runExecutionToken"} {
		c, e, job := start(t, emulator.Options{}), endpoints[emulator.Job], emulator.Ref{Kind: emulator.Job, Name: "api"}
		with := func(token string) string { return `{"` + field + `":"` + token + `",` + e.with("", minimal)[1:] }
		c.call(200, http.MethodPost, e.create, with("one"))
		c.call(200, e.update, e.object, with("one"))
		c.has(job, field, "one", "executionCount", "1", "latestCreatedExecution.name", "api-one")

		c.check(c.Execute(job))
		c.has(job, field, "", "executionCount", "2")
		c.call(409, e.update, e.object, with("one"))
		c.call(200, e.update, e.object, with("two"))
		c.has(job, field, "two", "executionCount", "3")
	}
}
