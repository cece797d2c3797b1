package emulator_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
)

const (
	gcloudServices = emulator.GcloudPrefix + "apis/serving.knative.dev/v1/namespaces/demo-project/services"
	gcloudJobs     = emulator.GcloudPrefix + "apis/run.googleapis.com/v1/namespaces/demo-project/jobs"

	richRuntime = `"serviceAccount":"app@example.com","vpcAccess":{"connector":"private","egress":"ALL_TRAFFIC"},
		"containers":[
			{"name":"app","image":"a","dependsOn":["proxy"],"volumeMounts":[{"name":"key","mountPath":"/key"}],
				"env":[{"name":"A","value":"1"},{"name":"B","valueSource":{"secretKeyRef":{"secret":"projects/9/secrets/b","version":"2"}}}]},
			{"name":"proxy","image":"b"}],
		"volumes":[
			{"name":"key","secret":{"secret":"signing","items":[{"path":"pem","version":"3"}]}},
			{"name":"tmp","emptyDir":{"medium":"MEMORY","sizeLimit":"1Mi"}},
			{"name":"assets","gcs":{"bucket":"assets","readOnly":true,"mountOptions":["uid=7","gid=8"]}},
			{"name":"cloudsql","cloudSqlInstance":{"instances":["p:r:a","p:r:b"]}}]`
)

func TestV1ShowsWhatV2Wrote(t *testing.T) {
	c := with(t, emulator.Options{}, apiV2, richRuntime+`,"scaling":{"minInstanceCount":2},"timeout":"9s"`)
	c.check(c.Edit(apiV2, text("ingress", "INGRESS_TRAFFIC_INTERNAL_ONLY"), text("client", "script"), text("label.team", "web")))
	const run = "template.annotation.run.googleapis.com/"
	c.has(apiV1, "metadata.generation", "2", "metadata.uid", "uid-api-1", "label.team", "web",
		"annotation.run.googleapis.com/ingress", "internal", "annotation.run.googleapis.com/client-name", "script",
		"template.annotation.autoscaling.knative.dev/minScale", "2", "spec.template.spec.timeoutSeconds", "9",
		run+"vpc-access-egress", "all-traffic", run+"cloudsql-instances", "p:r:a,p:r:b", run+"container-dependencies", `{"app":["proxy"]}`,
		"volumes.#.name", `["key","tmp","assets"]`, "volumes.0.secret.items.0.key", "3", "secret.B", "2")
}

func TestV2ShowsWhatV1WroteWithoutTheServersKeys(t *testing.T) {
	c := with(t, emulator.Options{}, apiV1, minimal)
	c.check(c.Edit(apiV1, text("label.team", "web"), text("template.annotation.run.googleapis.com/cpu-throttling", "false"),
		text("template.annotation.run.googleapis.com/base-images", `{"":"nodejs22"}`)))
	c.has(apiV2, "generation", "2", "labels", `{"team":"web"}`, "annotations", "", "template.labels", "", "template.annotations", "",
		"template.scaling.maxInstanceCount", "100", "containers.0.resources.cpuIdle", "", "containers.0.baseImageUri", "nodejs22")
	c.call(409, http.MethodPost, endpoints[emulator.Service].create, endpoints[emulator.Service].with("", minimal))
	c.call(200, http.MethodDelete, endpoints[emulator.Service].object, "")
	c.call(404, http.MethodGet, endpoints[emulator.ServiceV1].object, "")
}

func TestWritingBackGcloudsViewChangesNoSetting(t *testing.T) {
	for ref, collection := range map[emulator.Ref]string{apiV2: gcloudServices, apiJob: gcloudJobs} {
		c := with(t, emulator.Options{}, ref, richRuntime)
		settings := func() string {
			object, _ := c.Get(ref)
			return gjson.GetBytes(object, "{template,traffic,ingress,labels,annotations,launchStage,latestReadyRevision}|@pretty").Raw
		}
		before := settings()
		c.call(200, http.MethodPut, collection+"/api", c.call(200, http.MethodGet, collection+"/api", "").Raw)
		if diff := cmp.Diff(before, settings()); diff != "" {
			t.Errorf("%s (-before +after):\n%s", ref, diff)
		}
		c.has(ref, "generation", "2")
		if refs, requests := c.Refs(), c.Requests(); refs[0].Kind != ref.Kind || len(requests) != 1 {
			t.Errorf("gcloud's calls count as the provider's: %v, %d requests", refs, len(requests))
		}
	}
}

func TestADeployOfASettingThatCannotBeTranslatedFailsAndChangesNothing(t *testing.T) {
	c := with(t, emulator.Options{}, apiV2, minimal)
	body := c.call(200, http.MethodGet, gcloudServices+"/api", "").Raw
	c.call(400, http.MethodPut, gcloudServices+"/api", strings.Replace(body, `"annotations":{`, `"annotations":{"run.googleapis.com/novel":"1",`, 1))
	c.has(apiV2, "generation", "1")
}

func TestGcloudReadsARevisionsImageAsADigest(t *testing.T) {
	const revisions = emulator.GcloudPrefix + "apis/serving.knative.dev/v1/namespaces/demo-project/revisions/"
	for _, ref := range []emulator.Ref{apiV2, apiV1} {
		c := with(t, emulator.Options{}, ref, minimal)
		if got := c.call(200, http.MethodGet, revisions+"api-00001-rev", "").Get("status.imageDigest").Str; !strings.HasPrefix(got, "example.com/app@sha256:") {
			t.Errorf("%s: got %q", ref, got)
		}
		c.call(404, http.MethodGet, revisions+"api-absent", "")
	}
}
