package main

import (
	"fmt"

	"runshim/acctest/emulator"
)

// reportedChecks state what public reports show. Where those differ, a check states what the
// emulator does by default, and a mode does the opposite. The rules are made for both.
var reportedChecks = []check{
	{
		name: "cloudsql-last", states: "The `cloudsql` volume comes back last, and mounted.",
		rules: []string{"volume-order", "cloudsql-mount"}, kind: emulator.Job,
		run: func(p *probe) {
			p.namesMissing(p.mountedCloudSQL("/cloudsql", "a"))
			p.stores(fields{
				"volumes.0": p.cloudSQL("a"), "volumes.1": `{"name":"scratch","emptyDir":{"medium":"MEMORY"}}`,
				"containers.0.volumeMounts": `[{"name":"scratch","mountPath":"/scratch"}]`,
			})
			p.has(values{"volumes.#.name": `["scratch","cloudsql"]`, "containers.0.volumeMounts.#.mountPath": `["/scratch","/cloudsql"]`})
		},
	},
	{
		name: "stage-matures", states: "`BETA` comes back as `GA` when no feature needs it, and v1 then leaves it out.",
		rules: []string{"launch-stage"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"stage": `"BETA"`})
			p.has(values{"stage": "GA"})
			p.read(emulator.ServiceV1)
			p.has(values{"stage": ""})
		},
	},
	{
		name: "probe-port", states: "The default startup probe takes the container's port, and a probe that is sent keeps its own.",
		rules: []string{"server-defaults"}, kind: emulator.Service,
		run: func(p *probe) {
			const port, probePort = "containers.0.ports", "containers.0.startupProbe.tcpSocket.port"
			p.writes(fields{port: `[{"containerPort":4000}]`})
			p.has(values{probePort: "4000"})
			p.stores(fields{port: `[{"containerPort":5000}]`, probePort: "4000"})
			p.has(values{probePort: "4000"})
		},
	},
	{
		name: "probe-label", states: "v2 does not show the template's label `startupProbeType`.",
		rules: []string{"server-keys"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{"template.label.run.googleapis.com/startupProbeType": ""})
		},
	},
	{
		name: "v1-concurrency", states: "On v1, a concurrency of 0 means 80, or 1 with less than one CPU.",
		rules: []string{"server-defaults"}, kind: emulator.ServiceV1,
		run: func(p *probe) {
			const at = "spec.template.spec.containerConcurrency"
			p.writes(fields{at: "0"})
			p.has(values{at: "80"})
			p.writes(fields{at: "0", "containers.0.resources.limits": `{"cpu":"500m","memory":"512Mi"}`})
			p.has(values{at: "1"})
		},
	},
	{
		name: "maximum", states: "The default maximum of instances is on the template, and is 100 or 1000.",
		rules: []string{"server-defaults"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.matches("template.scaling.maxInstanceCount", "100|1000", "100 or 1000")
			p.has(values{"scaling.maxInstanceCount": ""})
		},
	},
	{
		name: "quantities", states: "CPU and memory come back as they were spelt.",
		rules: []string{"quantities"}, kind: emulator.Job,
		run: func(p *probe) {
			const at = "containers.0.resources.limits"
			p.writes(fields{at: `{"cpu":"2","memory":"1024Mi"}`})
			p.has(values{at + ".cpu": "2", at + ".memory": "1024Mi"})
		},
	},
	{
		name: "empty-blocks", states: "A block that holds only zeros comes back.",
		rules: []string{"empty-values"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(fields{"scaling": `{"minInstanceCount":0}`})
			p.hasAny("scaling")
		},
	},
	{
		name: "connector", states: "A VPC connector's full name comes back as sent.",
		rules: []string{"connector-name"}, kind: emulator.Job,
		run: func(p *probe) {
			const at = "template.template.vpcAccess.connector"
			name := fmt.Sprintf("%s/connectors/%s%s", p.parent(p.ref.Kind), namePrefix, p.runID)
			p.namesMissing(fields{at: emulator.Quote(name)}) // The reference gives no other form.
			p.has(values{at: name})
		},
	},
	{
		name: "instance-order", states: "A volume's Cloud SQL instances keep their order.",
		rules: []string{"volume-order"}, kind: emulator.Job,
		run: func(p *probe) {
			p.namesMissing(p.mountedCloudSQL("/cloudsql", "a", "b", "c"))
			p.stores(p.mountedCloudSQL("/cloudsql", "b", "c", "a"))
			p.matches("volumes.0.cloudSqlInstance.instances", `.*-b",.*-c",.*-a"\]`, "in the order b, c, a")
		},
	},
	{
		name: "zone-label", states: "On v1, the server adds no label `satisfiesPzs`.",
		rules: []string{"server-keys"}, kind: emulator.ServiceV1,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{"label.run.googleapis.com/satisfiesPzs": ""})
		},
	},
	{
		name: "gpu-annotation", states: "On v1, a GPU brings no annotation about zonal redundancy.",
		rules: []string{"server-keys"}, untestable: "A GPU needs quota, and costs money.",
	},
	{
		name: "execution-tokens", states: "Any run clears a job's execution token, and a used token gets 409.",
		rules: []string{"execution-tokens"}, untestable: "A token runs the job, which costs money.",
	},
	{
		name: "mappings", states: "A domain mapping gets the server's labels and annotations, and cannot be updated.",
		rules: []string{"mapping-labels", "mapping-spec"}, untestable: "It needs a verified domain.",
	},
	{
		name: "other-tools", states: "The console, GitHub's action, Cloud Build and Cloud Deploy leave the marks that the emulator imitates.",
		rules: []string{"deploy-labels", "client-marks", "container-name"}, untestable: "They cannot be run from a command line alone.",
	},
}
