package emulator_test

import (
	"net/http"
	"testing"

	"runshim/acctest/emulator"
)

// Each test here states what replies recorded from the live service show, with data of its own.

func TestAJobThatNeverRanIsReadyAndHasAnEmptyLastExecution(t *testing.T) {
	with(t, emulator.Options{}, apiJob, minimal).has(apiJob,
		"latestCreatedExecution", "{}", "executionCount", "", "conditions", "", "launchStage", "GA",
		"terminalCondition", `{"type":"Ready","state":"CONDITION_SUCCEEDED","lastTransitionTime":"2025-01-01T00:01:00Z"}`)
}

func TestAJobsContainerGetsLimitsAndNothingElse(t *testing.T) {
	with(t, emulator.Options{}, apiJob, minimal).has(apiJob,
		"containers.0", `{"image":"example.com/app:1","resources":{"limits":{"cpu":"1000m","memory":"512Mi"}}}`)
}

func TestSeveralContainersGetLessMemoryEachAndKeepTheirOrder(t *testing.T) {
	c := with(t, emulator.Options{}, apiJob, `"containers":[{"name":"z","image":"a"},{"name":"y","image":"a","dependsOn":["z"]}]`)
	c.has(apiJob, "containers.#.name", `["z","y"]`, "containers.1.dependsOn", `["z"]`,
		"containers.#.resources.limits.memory", `["256Mi","256Mi"]`, "containers.#.resources.limits.cpu", `["1000m","1000m"]`)
}

func TestAProbeGetsItsTimesAndAPortThoughTheContainerHasNone(t *testing.T) {
	c := with(t, emulator.Options{}, apiJob, `"containers":[{"image":"a","startupProbe":{"httpGet":{"path":"/ready"}}}]`)
	c.has(apiJob, "containers.0.ports", "", "containers.0.startupProbe",
		`{"timeoutSeconds":1,"periodSeconds":10,"failureThreshold":3,"httpGet":{"path":"/ready","port":8080}}`)
}

func TestSecretsAndBucketsKeepTheNamesThatWereSent(t *testing.T) {
	const (
		env    = `[{"name":"Z","value":"]["},{"name":"A","valueSource":{"secretKeyRef":{"secret":"projects/123456789012/secrets/key","version":"4"}}}]`
		bucket = `{"bucket":"projects/demo-project/buckets/assets","readOnly":true,"mountOptions":["uid=7"]}`
	)
	c := with(t, emulator.Options{}, apiJob, `"containers":[{"image":"a","env":`+env+`}],"volumes":[{"name":"assets","gcs":`+bucket+`}]`)
	c.has(apiJob, "containers.0.env", env, "volumes.0.gcs", bucket)
}

func TestAnUpdateCannotMoveTheCloudSQLMount(t *testing.T) {
	runtime := func(path, instances string) string {
		return `"containers":[{"image":"a","volumeMounts":[{"name":"cloudsql","mountPath":"` + path + `"}]}],
			"volumes":[{"name":"cloudsql","cloudSqlInstance":{"instances":` + instances + `}}]`
	}
	c, e := with(t, emulator.Options{}, apiJob, runtime("/cloudsql", `["p:r:a"]`)), endpoints[emulator.Job]
	c.call(200, e.update, e.object, e.with("", runtime("/db", `["p:r:a","p:r:b"]`)))
	c.has(apiJob, "containers.0.volumeMounts.0.mountPath", "/cloudsql", "volumes.0.cloudSqlInstance.instances", `["p:r:a","p:r:b"]`,
		"generation", "2", "observedGeneration", "2")
}

func TestTheServersRevisionNameAndTheServicesLabelsStayOutOfTheTemplate(t *testing.T) {
	c, e := start(t, emulator.Options{}), endpoints[emulator.Service]
	c.call(200, http.MethodPost, e.create, `{"labels":{"team":"web"},"template":{"scaling":{"maxInstanceCount":7},`+minimal+`}}`)
	c.has(apiV2, "revision", "", "template.labels", "", "template.executionEnvironment", "", "scaling", "",
		"template.scaling", `{"maxInstanceCount":7}`, "conditions.#.type", `["RoutesReady","ConfigurationsReady"]`,
		"latestReadyRevision", "projects/demo-project/locations/us-central1/services/api/revisions/api-00001-rev",
		"trafficStatuses", `[{"type":"TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST","percent":100}]`, "uri", "https://api-h4sh-uc.a.run.app")
}

func TestANullInARequestIsAnAbsentValue(t *testing.T) {
	c := with(t, emulator.Options{}, apiV2, `"containers":[{"image":"a","startupProbe":{"httpGet":null,"tcpSocket":{"port":81},"grpc":null}}]`)
	c.has(apiV2, "containers.0.startupProbe.tcpSocket.port", "81", "containers.0.startupProbe.httpGet", "")
}

func TestV1GivesTheProjectsNumberAndResolvesTheLatestRevisionInItsStatusAlone(t *testing.T) {
	with(t, emulator.Options{}, apiV1, minimal).has(apiV1,
		"metadata.namespace", "123456789012", "metadata.selfLink", "/apis/serving.knative.dev/v1/namespaces/123456789012/services/api",
		"spec.traffic", `[{"latestRevision":true,"percent":100}]`, "status.traffic.0.revisionName", "api-00001-rev",
		"status.conditions.#.type", `["Ready","ConfigurationsReady","RoutesReady"]`, "status.address.url", "https://api-h4sh-uc.a.run.app",
		"annotation.run.googleapis.com/ingress-status", "all", "containers.0.name", "", "containers.0.startupProbe.timeoutSeconds", "240")
}
