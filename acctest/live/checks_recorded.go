package main

import (
	"fmt"

	"runshim/acctest/emulator"
)

const defaultAccount = `\d+-compute@developer\.gserviceaccount\.com`

// cloudSQL returns a Cloud SQL volume of instances that do not exist.
func (p *probe) cloudSQL(instances ...string) string {
	list := ""
	for _, instance := range instances {
		list += fmt.Sprintf(`,"%s:%s:%s-%s"`, p.project, p.region, p.ref.Name, instance)
	}
	return `{"name":"cloudsql","cloudSqlInstance":{"instances":[` + list[1:] + `]}}`
}

// mountedCloudSQL returns that volume, and its mount at a path.
func (p *probe) mountedCloudSQL(path string, instances ...string) fields {
	return fields{"volumes.0": p.cloudSQL(instances...), "containers.0.volumeMounts": fmt.Sprintf(`[{"name":"cloudsql","mountPath":%q}]`, path)}
}

// recordedChecks state what recordings of the live service show.
var recordedChecks = []check{
	{
		name: "service-defaults", states: "A service gets a timeout, concurrency, port, startup probe, CPU and service account.",
		rules: []string{"server-defaults"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{
				"template.timeout": "300s", "template.maxInstanceRequestConcurrency": "80", "ingress": "INGRESS_TRAFFIC_ALL",
				"containers.0.ports.0.name": "http1", "containers.0.ports.0.containerPort": "8080", "traffic.0.percent": "100",
				"containers.0.startupProbe.timeoutSeconds": "240", "containers.0.startupProbe.periodSeconds": "240",
				"containers.0.startupProbe.failureThreshold": "1", "containers.0.startupProbe.tcpSocket.port": "8080",
				"containers.0.resources.cpuIdle": "true", "containers.0.resources.limits.cpu": "1000m",
			})
			p.matches("template.serviceAccount", defaultAccount, "the default compute account")
		},
	},
	{
		name: "job-defaults", states: "A job gets one task, three retries, 600 seconds and the second generation.",
		rules: []string{"server-defaults"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{
				"template.taskCount": "1", "template.template.maxRetries": "3", "template.template.timeout": "600s",
				"template.template.executionEnvironment": "EXECUTION_ENVIRONMENT_GEN2", "containers.0.resources.limits.cpu": "1000m",
			})
		},
	},
	{
		name: "several-containers", states: "Several containers keep their order, and get 1000m and 256Mi each.",
		rules: []string{"server-defaults", "container-moves"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(fields{"containers.0.name": `"z"`, "containers.1": fmt.Sprintf(`{"name":"a","image":%q}`, jobImage)})
			p.has(values{"containers.#.name": `["z","a"]`, "containers.#.resources.limits.cpu": `["1000m","1000m"]`})
			p.matches("containers.#.resources.limits.memory", `\["256Mi?","256Mi?"\]`, "256Mi each")
		},
	},
	{
		name: "probe-defaults", states: "A configured probe gets a timeout of 1, a period of 10, a threshold of 3 and the port.",
		rules: []string{"server-defaults"}, kind: emulator.Service,
		run: func(p *probe) {
			const at = "containers.0.startupProbe"
			p.writes(fields{at: `{"httpGet":{"path":"/"}}`})
			p.has(values{at + ".timeoutSeconds": "1", at + ".periodSeconds": "10", at + ".failureThreshold": "3", at + ".httpGet.port": "8080"})
		},
	},
	{
		name: "cloudsql-path", states: "The `cloudsql` mount comes back at `/cloudsql`, whatever path was sent.",
		rules: []string{"cloudsql-mount"}, kind: emulator.Job,
		run: func(p *probe) {
			p.namesMissing(p.mountedCloudSQL("/cloudsql", "a"))
			p.stores(p.mountedCloudSQL("/db", "a"))
			p.has(values{"containers.0.volumeMounts.#.mountPath": `["/cloudsql"]`})
		},
	},
	{
		name: "full-names", states: "Full names of secrets and buckets come back as sent.",
		rules: []string{"learned"}, kind: emulator.Job,
		run: func(p *probe) {
			const secretAt, bucketAt = "containers.0.env.0.valueSource.secretKeyRef.secret", "volumes.0.gcs.bucket"
			secret := "projects/" + p.projectNumber() + "/secrets/" + p.ref.Name
			bucket := "projects/" + p.project + "/buckets/" + p.ref.Name
			naming := func(secret, bucket string) fields {
				return fields{
					"containers.0.env":          `[{"name":"A","valueSource":{"secretKeyRef":{"version":"1"}}}]`,
					"containers.0.volumeMounts": `[{"name":"files","mountPath":"/files"}]`, "volumes.0.name": `"files"`,
					secretAt: emulator.Quote(secret), bucketAt: emulator.Quote(bucket),
				}
			}
			p.namesMissing(naming(p.ref.Name, p.ref.Name))
			p.stores(naming(secret, bucket))
			p.has(values{secretAt: secret, bucketAt: bucket})
		},
	},
	{
		name: "absent-stage", states: "An absent launch stage is `GA`.",
		rules: []string{"launch-stage"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{"stage": "GA"})
		},
	},
	{
		name: "chosen-revision", states: "A revision name that the server chose is not in the v2 template.",
		rules: []string{"revision-name"}, kind: emulator.Service,
		run: func(p *probe) {
			p.writes(nil)
			p.hasAny("latestCreatedRevision")
			p.has(values{"revision": ""})
		},
	},
	{
		name: "generation", states: "An update of the template raises the generation by one.",
		rules: []string{"learned", "share"}, kind: emulator.Job,
		run: func(p *probe) {
			p.writes(nil)
			p.has(values{"generation": "1"})
			p.writes(fields{"containers.0.env": oneVariable})
			p.has(values{"generation": "2"})
		},
	},
	{
		name: "v1-keys", states: "On v1 the namespace is the project's number, and the server adds the creator, last modifier and location.",
		rules: []string{"server-keys"}, kind: emulator.ServiceV1,
		run: func(p *probe) {
			p.writes(nil)
			p.matches("metadata.namespace", `\d+`, "a number")
			p.hasAny("annotation.serving.knative.dev/creator", "annotation.serving.knative.dev/lastModifier", "label.cloud.googleapis.com/location")
		},
	},
	{
		name: "since-2020", states: "Unlike in 2020, memory defaults to 512Mi, and on v1 the server adds keys for the operation, ingress, URLs and probe.",
		rules: []string{"server-keys", "server-defaults"}, kind: emulator.ServiceV1,
		run: func(p *probe) {
			const annotation = "annotation.run.googleapis.com/"
			p.writes(nil)
			p.has(values{
				"containers.0.resources.limits.memory": "512Mi", annotation + "ingress": "all", annotation + "ingress-status": "all",
				"template.label.run.googleapis.com/startupProbeType": "Default", "template.annotation.run.googleapis.com/sandbox": "",
			})
			p.hasAny(annotation+"operation-id", annotation+"urls", "label.run.googleapis.com/lastUpdatedTime")
		},
	},
}
