package emulator_test

import (
	"net/http"
	"strings"
	"testing"

	"runshim/acctest/emulator"
)

func TestDefaults(t *testing.T) {
	own := map[emulator.Kind][]string{
		emulator.Service: {
			"template.timeout", "300s", "template.maxInstanceRequestConcurrency", "80", "template.scaling.maxInstanceCount", "100",
			"containers.0.ports", `[{"name":"http1","containerPort":8080}]`, "containers.0.startupProbe.periodSeconds", "240",
			"containers.0.resources.cpuIdle", "true", "ingress", "INGRESS_TRAFFIC_ALL", "traffic.0.percent", "100",
			"scaling", "", "launchStage", "GA", "template.serviceAccount", emulator.DefaultServiceAccount,
		},
		emulator.Job: {
			"template.taskCount", "1", "template.template.maxRetries", "3", "template.template.timeout", "600s",
			"template.template.executionEnvironment", "EXECUTION_ENVIRONMENT_GEN2", "containers.0.resources.cpuIdle", "",
		},
		emulator.WorkerPool: {"scaling.scalingMode", "MANUAL", "instanceSplits.0.percent", "100", "containers.0.ports", ""},
		emulator.ServiceV1: {
			"spec.template.spec.containerConcurrency", "80", "template.annotation.autoscaling.knative.dev/maxScale", "100",
			"annotation.run.googleapis.com/ingress", "all", "label.cloud.googleapis.com/location", "us-central1",
			"template.label.run.googleapis.com/startupProbeType", "Default", "status.conditions.0.status", "True",
		},
	}
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		c.has(ref, "containers.0.resources.limits", `{"cpu":"1000m","memory":"512Mi"}`, "revision", "")
		c.has(ref, own[ref.Kind]...)
	})
}

func TestDefaultsOf2020(t *testing.T) {
	c, e := start(t, emulator.Options{Year2020: true}), endpoints[emulator.ServiceV1]
	c.call(200, http.MethodPost, strings.Replace(e.create, "apis/", "", 1), e.with("", minimal))
	c.has(emulator.Ref{Kind: emulator.ServiceV1, Name: "api"}, "containers.0.resources.limits.memory", "256M",
		"template.annotation.autoscaling.knative.dev/maxScale", "1000", "annotation.run.googleapis.com/operation-id", "")
}

func TestAnUpdateReplacesTheObjectAndDropsZeros(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", `"containers":[{"image":"a","command":["run"]}]`))
		c.call(200, e.update, e.object, e.with("", `"containers":[{"image":"a","args":[],"resources":{"limits":{"cpu":"2"}},
			"env":[{"name":"Z","value":""},{"name":"A","value":"1"}]}]`))
		c.has(ref, "containers.0.command", "", "containers.0.args", "", "containers.0.env", `[{"name":"Z"},{"name":"A","value":"1"}]`,
			"containers.0.resources", `{"limits":{"cpu":"2","memory":"512Mi"}}`)
	})
}

func TestAJobKeepsZeroRetries(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Job]
	c.call(200, http.MethodPost, e.create, e.with("", minimal+`,"maxRetries":0`))
	c.has(emulator.Ref{Kind: emulator.Job, Name: "api"}, "template.template.maxRetries", "0")
}

func TestCloudSQLComesLastAndIsMounted(t *testing.T) {
	const volumes = `"volumes":[{"name":"cloudsql"},{"name":"b"},{"name":"a"}],`
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", volumes+minimal))
		c.has(ref, "volumes.#.name", `["b","a","cloudsql"]`, "containers.0.volumeMounts.#.mountPath", `["/cloudsql"]`)
		c.call(200, e.update, e.object, e.with("", volumes+
			`"containers":[{"image":"a","volumeMounts":[{"name":"cloudsql","mountPath":"/sql"},{"name":"a","mountPath":"/a"}]}]`))
		c.has(ref, "containers.0.volumeMounts.#.mountPath", `["/a","/cloudsql"]`)
	})
}

func TestRespelling(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.SetOptions(emulator.Options{Respell: true})
		c.call(200, http.MethodPost, e.create, e.with("", `"containers":[
			{"image":"a","resources":{"limits":{"cpu":"2","memory":"1024Mi"}}},
			{"image":"b","resources":{"limits":{"cpu":"500m","memory":"1G"}}}]`))
		c.has(ref, "containers.#.resources.limits", `[{"cpu":"2000m","memory":"1Gi"},{"cpu":"500m","memory":"1G"}]`)
	})
}

func TestLaunchStageMaturesButNotOnOutsideEdits(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		staged := func(stage string) string { return `{"launchStage":"` + stage + `",` + e.with("", minimal)[1:] }
		c.call(200, http.MethodPost, e.create, staged("ALPHA"))
		c.check(c.Deploy(emulator.Gcloud, ref))
		c.has(ref, "launchStage", "BETA")
		c.call(200, e.update, e.object, staged("BETA"))
		c.has(ref, "launchStage", "GA")
	}, emulator.ServiceV1)
}

func TestARevisionNameServesOneTemplate(t *testing.T) {
	const a, b = `{"name":"A","value":"1"}`, `{"name":"B","value":"2"}`
	env := func(variables string) string { return `"containers":[{"image":"a","env":[` + variables + `]}]` }
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("api-one", env(a+","+b)))
		c.call(200, e.update, e.object, e.with("api-one", env(a+","+b)))
		c.call(409, e.update, e.object, e.with("api-one", env(b+","+a)))
		c.call(409, e.update, e.object, e.with("api-one", env(a)))
		c.call(200, e.update, e.object, e.with("", env(a)))
		c.call(409, e.update, e.object, e.with("api-one", env(b)))
		c.call(400, e.update, e.object, e.with("other-one", env(b)))
		c.has(ref, "containers.0.env.#.name", `["A"]`)
	}, emulator.Job)
}

func TestAStaleResourceVersionIsRefused(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.ServiceV1]
	read := c.call(200, http.MethodPost, e.create, e.with("", minimal))
	c.call(200, e.update, e.object, read.Raw)
	c.call(409, e.update, e.object, read.Raw)
}

func TestBadTemplatesAreRefused(t *testing.T) {
	forKinds(t, func(c client, _ emulator.Ref, e endpoint) {
		for _, runtime := range []string{
			`"containers":[]`,
			`"containers":[{}]`,
			`"containers":[{"image":"a","imagine":true}]`,
			`"containers":[{"image":"a","env":[{"value":"1"}]}]`,
			`"containers":[{"image":"a","name":"x"},{"image":"b","name":"x"}]`,
			`"containers":[{"image":"a","volumeMounts":[{"name":"absent","mountPath":"/a"}]}]`,
			minimal + `,"volumes":[{"name":"a"},{"name":"a"}]`,
		} {
			c.call(400, http.MethodPost, e.create, e.with("", runtime))
		}
		c.call(400, http.MethodPost, e.create, `{}`)
		c.call(404, http.MethodGet, e.object, "")
	})
}

func TestV2RefusesSystemKeys(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		c.call(200, http.MethodPost, e.create, e.with("", minimal))
		c.check(c.Edit(ref, text("annotation.runshim/ignore", "image")))
		for _, path := range []string{"label.cloud.googleapis.com/location", "template.annotation.autoscaling.knative.dev/maxScale"} {
			if c.Edit(ref, text(path, "1")) == nil {
				c.Errorf("%s was accepted", path)
			}
		}
	}, emulator.ServiceV1)
}

func TestTrafficMustAddUpAndNameRealRevisions(t *testing.T) {
	c, ref := start(t, emulator.Options{}), emulator.Ref{Kind: emulator.Service, Name: "api"}
	c.check(c.Deploy(emulator.Gcloud, ref, text("image", "a")))
	for traffic, valid := range map[string]bool{
		`[{"revision":"api-00001-rev","percent":100}]`: true,
		`[{"revision":"api-00001-rev","percent":90}]`:  false,
		`[{"revision":"api-absent","percent":100}]`:    false,
	} {
		if err := c.Edit(ref, emulator.Change{Path: "traffic", JSON: traffic}); (err == nil) != valid {
			t.Errorf("%s: got %v", traffic, err)
		}
	}
}

func TestV1LeavesOutTheLaunchStageAtGA(t *testing.T) {
	c := with(t, emulator.Options{}, apiV1, minimal)
	c.check(c.Edit(apiV1, text("stage", "BETA")))
	c.has(apiV1, "annotation.run.googleapis.com/launch-stage", "")
	c.check(c.Edit(apiV1, text("stage", "ALPHA")))
	c.check(c.Edit(apiV1, text("image", "other")))
	c.has(apiV1, "annotation.run.googleapis.com/launch-stage", "BETA")
}

func TestAServiceTakesOneContainerWithAPort(t *testing.T) {
	forKinds(t, func(c client, ref emulator.Ref, e endpoint) {
		const ports = `"ports":[{"containerPort":9000}]`
		c.call(400, http.MethodPost, e.create, e.with("", `"containers":[{"image":"a",`+ports+`},{"image":"b",`+ports+`}]`))
		c.call(200, http.MethodPost, e.create, e.with("", `"containers":[{"image":"a"},{"image":"b",`+ports+`}]`))
		c.has(ref, "containers.0.ports", "", "containers.1.startupProbe.tcpSocket.port", "9000")
	}, emulator.Job, emulator.WorkerPool)
}

func TestOnV1TheDefaultConcurrencyFollowsTheCPU(t *testing.T) {
	for cpu, want := range map[string]string{"0.5": "1", "999m": "1", "1": "80", "1000m": "80"} {
		runtime := `"containerConcurrency":0,"containers":[{"image":"a","resources":{"limits":{"cpu":"` + cpu + `"}}}]`
		with(t, emulator.Options{}, apiV1, runtime).has(apiV1, "spec.template.spec.containerConcurrency", want)
	}
}
