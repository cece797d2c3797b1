package main

import (
	"fmt"

	"runshim/acctest/emulator"
)

// referenceChecks state what Google's reference and upstream's source say.
var referenceChecks = []check{
	{
		name: "replaces-lists", states: "An update replaces each list and map that it sends.",
		rules: []string{"allow", "share", "ignore"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(fields{"containers.0.env": oneVariable, "containers.0.args": `["a"]`, "label.team": `"web"`})
			p.writes(fields{"containers.0.env": `[{"name":"B","value":"2"}]`})
			p.has(values{"containers.0.env.#.name": `["B"]`, "containers.0.args": "", "label.team": ""})
		},
	},
	{
		name: "zeros", states: "Zero values are left out of replies, except a job's zero retries.",
		rules: []string{"empty-values"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(fields{
				"containers.0.args": "[]", "containers.0.workingDir": `""`, "template.parallelism": "0", "template.template.maxRetries": "0",
			})
			p.has(values{"containers.0.args": "", "containers.0.workingDir": "", "template.parallelism": "", "template.template.maxRetries": "0"})
		},
	},
	{
		name: "unknown-field", states: "An unknown field gets 400.",
		rules: []string{"learned"}, kind: emulator.Job,
		run: func(p *probe) { p.refuses(invalid, fields{"containers.0.noSuchField": "true"}) },
	},
	{
		name: "durations", states: "A duration of `3.5s` comes back as `3.500s`.",
		rules: []string{"durations"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"template.timeout": `"3.5s"`})
			p.has(values{"template.timeout": "3.500s"})
		},
	},
	{
		name: "one-object", states: "A service is one object, which v1 and v2 spell differently.",
		rules: []string{"client-marks", "allow", "share", "ignore"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{
				"description": `"one"`, "client": `"probe"`, "containers.0.env": oneVariable,
				"template.timeout": `"60s"`, "template.scaling.maxInstanceCount": "2",
			})
			uid := p.at("uid")
			p.read(emulator.ServiceV1)
			p.has(values{
				"metadata.uid": uid, "env.A": "1", "spec.template.spec.timeoutSeconds": "60",
				"annotation.run.googleapis.com/description": "one", "annotation.run.googleapis.com/client-name": "probe",
				"template.annotation.autoscaling.knative.dev/maxScale": "2",
			})
		},
	},
	{
		name: "system-keys", states: "v2 refuses system labels and annotations.",
		rules: []string{"server-keys"}, kind: emulator.Job,
		run: func(p *probe) {
			p.refuses(invalid, fields{"label.cloud.googleapis.com/location": emulator.Quote(p.region)})
			p.refuses(invalid, fields{"annotation.run.googleapis.com/client-name": `"probe"`})
		},
	},
	{
		name: "one-port", states: "A second container with a port gets 400.",
		rules: []string{"container-moves"}, kind: emulator.Service,
		run: func(p *probe) {
			const container = `{"name":"c%d","image":%q,"ports":[{"containerPort":%[1]d}]}`
			p.refuses(invalid, fields{
				"containers.0": fmt.Sprintf(container, 8080, helloImage), "containers.1": fmt.Sprintf(container, 8081, helloImage),
			})
		},
	},
	{
		name: "network-lookup", states: "A network interface that has only a subnetwork comes back with its network.",
		rules: []string{"server-defaults"}, kind: emulator.Job,
		run: func(p *probe) {
			const at = "runtime.vpcAccess.networkInterfaces"
			p.namesMissing(fields{at: `[{"network":"default","subnetwork":"default"}]`})
			p.stores(fields{at: `[{"subnetwork":"default"}]`})
			p.hasAny(at + ".0.network")
		},
	},
	{
		name: "writers", states: "An object names the accounts that created it and that last changed it.",
		rules: []string{"server-keys"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(nil)
			p.matches("creator", ".+@.+", "an account")
			p.matches("lastModifier", ".+@.+", "an account")
		},
	},
	{
		name: "pool-defaults", states: "A worker pool gets a CPU, a service account and one split, and no port.",
		rules: []string{"server-defaults"}, kind: emulator.WorkerPool,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{"containers.0.resources.limits.cpu": "1000m", "containers.0.ports": "", "instanceSplits.#.percent": "[100]"})
			p.matches("template.serviceAccount", defaultAccount, "the default compute account")
		},
	},
}
