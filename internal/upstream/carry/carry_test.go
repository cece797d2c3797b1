package carry

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"cloud.google.com/go/run/apiv2/runpb"
	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/proto"

	rt "runshim/internal/repotest"
	"runshim/normalize/value"
)

// schemaOf returns a pin's real schema of a type, such as "5.42.0 v2_service".
func schemaOf(t *testing.T, pinAndType string) cty.Type {
	t.Helper()
	pin, name, _ := strings.Cut(pinAndType, " ")
	types, err := os.ReadFile("../../../normalize/testdata/types-" + pin + ".json")
	rt.Must(t, err)
	ty, err := ctyjson.UnmarshalType([]byte(gjson.GetBytes(types, "google_cloud_run_"+name).Raw))
	rt.Must(t, err)
	return ty
}

func resource(t *testing.T, ty cty.Type, attributes string) *value.Value {
	t.Helper()
	decoded, err := ctyjson.Unmarshal([]byte("{"+attributes+"}"), ty)
	rt.Must(t, err)
	return value.Layout{}.FromCty(decoded, ty)
}

func decode(t *testing.T, text string) map[string]any {
	t.Helper()
	var object map[string]any
	rt.Must(t, json.Unmarshal([]byte(text), &object))
	return object
}

// These put a case's JSON where it belongs.
const (
	atTop         = `{%}`
	inTemplate    = `{"template":{%}}`
	inContainer   = `{"template":{"containers":[{%}]}}`
	inV1Spec      = `{"spec":{%}}`
	inV1Template  = `{"spec":{"template":{%}}}`
	inV1Container = `{"spec":{"template":{"spec":{"containers":[{%}]}}}}`
)

type example struct {
	name, schema, in string
	// want is empty if the body is to stay as it was sent.
	live, sent, want string
	// origins is nil if no container has moved.
	origins []int
	// before and after are attributes as the plan showed them.
	before, after string
}

var examples = []example{
	{
		name: "fields at the top, but no output", schema: "5.42.0 v2_service", in: atTop,
		live: `"iapEnabled":true,"scaling":{"minInstanceCount":2},"urls":["u"],"satisfiesPzs":true,"future":null,"name":"n"`,
		sent: `"description":"d"`,
		want: `"description":"d","iapEnabled":true,"scaling":{"minInstanceCount":2}`,
	},
	{
		name: "deleted settings and keys stay deleted", schema: "7.33.0 v2_service", in: atTop,
		live: `"iapEnabled":true,"defaultUriDisabled":true,"customAudiences":["a"],"labels":{"a":"1","b":"2"},"annotations":{"c":"3"}`,
		sent: `"labels":{"a":"1"}`,
	},
	{
		name: "a job is not run again", schema: "7.33.0 v2_job", in: atTop,
		live: `"runExecutionToken":"a","startExecutionToken":"b","latestCreatedExecution":{"completionStatus":"c"}`, sent: `"client":"x"`,
	},
	{
		name: "a job's container", schema: "4.84.0 v2_job", in: `{"template":{"template":{"containers":[{%}]}}}`,
		live: `"image":"a","dependsOn":["b"]`, sent: `"image":"a"`, want: `"image":"a","dependsOn":["b"]`,
	},
	{
		name: "a pool's splits", schema: "7.33.0 v2_worker_pool", in: atTop,
		live: `"instanceSplits":[{"revision":"a","percent":90,"future":1},{"revision":"b","percent":10}]`,
		sent: `"instanceSplits":[{"revision":"b","percent":50},{"revision":"a","percent":50}]`,
		want: `"instanceSplits":[{"revision":"b","percent":50},{"revision":"a","percent":50,"future":1}]`,
	},
	{
		name: "containers follow their origins", schema: "4.84.0 v2_service", in: inTemplate, origins: []int{-1, 1, 0},
		live: `"containers":[{"image":"a","dependsOn":["b"]},{"image":"b","future":1}]`,
		sent: `"containers":[{"image":"a"},{"image":"b"},{"image":"c"}]`,
		want: `"containers":[{"image":"a"},{"image":"b","future":1},{"image":"c","dependsOn":["b"]}]`,
	},
	{
		name: "an image keeps its parts", schema: "5.42.0 v2_service", in: inContainer,
		live: `"image":"a","baseImageUri":"b","sourceCode":{"c":1}`, sent: `"image":"a"`, want: `"image":"a","baseImageUri":"b","sourceCode":{"c":1}`,
	},
	{
		name: "a new image gets none", schema: "5.42.0 v2_service", in: inContainer,
		live: `"image":"a","baseImageUri":"b","sourceCode":{"c":1},"buildInfo":{"d":1},"future":1`, sent: `"image":"z"`, want: `"image":"z","future":1`,
	},
	{
		name: "volumes by name, and only if unchanged", schema: "4.84.0 v2_service", in: inTemplate,
		live: `"volumes":[{"name":"gone","nfs":{"path":"/"}},{"name":"a","gcs":{"bucket":"a"}},{"name":"b","gcs":{"bucket":"b"}}]`,
		sent: `"volumes":[{"name":"b","secret":{"secret":"s"}},{"name":"a"}]`,
		want: `"volumes":[{"name":"b","secret":{"secret":"s"}},{"name":"a","gcs":{"bucket":"a"}}]`,
	},
	{
		name: "an empty block changes a volume's kind", schema: "7.33.0 v2_service", in: inTemplate,
		live: `"volumes":[{"name":"a","futureKind":{"x":1}}]`, sent: `"volumes":[{"name":"a","emptyDir":{}}]`,
	},
	{
		name: "zeros and the order of a set change no volume", schema: "7.33.0 v2_service", in: inTemplate,
		live: `"volumes":[{"name":"a","cloudSqlInstance":{"instances":["x","y"],"future":1}}]`,
		sent: `"volumes":[{"name":"a","secret":null,"cloudSqlInstance":{"instances":["y","x"]}}]`,
		want: `"volumes":[{"name":"a","secret":null,"cloudSqlInstance":{"instances":["y","x"],"future":1}}]`,
	},
	{
		name: "probes, only if unchanged", schema: "4.84.0 v2_service", in: inContainer,
		live: `"startupProbe":{"periodSeconds":1,"exec":{}},"livenessProbe":{"periodSeconds":1,"grpc":{"future":1}}`,
		sent: `"startupProbe":{"periodSeconds":2},"livenessProbe":{"periodSeconds":1,"grpc":null}`,
		want: `"startupProbe":{"periodSeconds":2},"livenessProbe":{"periodSeconds":1,"grpc":{"future":1}}`,
	},
	{
		name: "an unknown probe follows the port", schema: "5.42.0 v2_service", in: inContainer,
		live: `"ports":[{"containerPort":8080}],"readinessProbe":{"httpGet":{"path":"/","port":8080}}`,
		sent: `"ports":[{"containerPort":9000}]`,
		want: `"ports":[{"containerPort":9000}],"readinessProbe":{"httpGet":{"path":"/"}}`,
	},
	{
		name: "mounts by name and path, then by name", schema: "5.42.0 v2_service", in: inContainer,
		live: `"volumeMounts":[{"name":"v","mountPath":"/a","subPath":"a"},{"name":"v","mountPath":"/b","subPath":"b"}]`,
		sent: `"volumeMounts":[{"name":"w","mountPath":"/a"},{"name":"v","mountPath":"/c"},{"name":"v","mountPath":"/b"}]`,
		want: `"volumeMounts":[{"name":"w","mountPath":"/a"},{"name":"v","mountPath":"/c","subPath":"a"},{"name":"v","mountPath":"/b","subPath":"b"}]`,
	},
	{
		name: "a removed block stays away", schema: "4.84.0 v2_service", in: inTemplate,
		live: `"vpcAccess":{"connector":"c","future":1}`, sent: `"timeout":"1s"`,
	},
	{
		name: "a block with nothing known in it stays", schema: "4.84.0 v2_service", in: atTop,
		live: `"binaryAuthorization":{"policy":"p"}`, sent: `"client":"x"`, want: `"client":"x","binaryAuthorization":{"policy":"p"}`,
	},
	{
		name: "a planned alternative wins", schema: "4.84.0 v2_service", in: atTop,
		live: `"binaryAuthorization":{"policy":"p"}`, sent: `"binaryAuthorization":{"useDefault":true}`,
	},
	{
		name: "scaling whose defaults are left out", schema: "7.33.0 v2_service", in: inTemplate,
		before: `"template":[{"scaling":[{"max_instance_count":100}]}]`, after: `"template":[{"scaling":[{"max_instance_count":100}]}]`,
		live: `"scaling":{"maxInstanceCount":100,"cpuUtilization":0.5}`, sent: `"timeout":"1s"`, want: `"timeout":"1s","scaling":{"cpuUtilization":0.5}`,
	},
	{
		name: "resources whose defaults are left out", schema: "7.33.0 v2_service", in: inContainer,
		live: `"resources":{"limits":{"cpu":"1000m"},"future":1}`, sent: `"image":""`, want: `"image":"","resources":{"future":1}`,
	},
	{
		name: "scaling that the plan removes", schema: "7.33.0 v2_service", in: inTemplate,
		before: `"template":[{"scaling":[{"max_instance_count":7}]}]`, after: `"template":[{"scaling":[]}]`,
		live: `"scaling":{"maxInstanceCount":7,"cpuUtilization":0.5}`, sent: `"timeout":"1s"`,
	},
	{
		name: "what depends on a deleted setting", schema: "7.33.0 v2_service", in: inTemplate,
		live: `"encryptionKey":"k","encryptionKeyRevocationAction":"SHUTDOWN"`, sent: `"timeout":"1s"`,
	},
	{
		name: "what depends on a changed setting", schema: "7.33.0 v2_service", in: inTemplate,
		live: `"encryptionKey":"k","encryptionKeyRevocationAction":"SHUTDOWN"`, sent: `"encryptionKey":"l"`,
		want: `"encryptionKey":"l","encryptionKeyRevocationAction":"SHUTDOWN"`,
	},
	{
		name: "v1's status and metadata", schema: "3.0.0 service", in: atTop,
		live: `"kind":"Old","status":{"address":{}},"metadata":{"name":"n","creationTimestamp":"t","labels":{"a":"b"}}`,
		sent: `"kind":"Service","metadata":{"name":"n"}`,
	},
	{
		name: "v1's revision name is not sent again", schema: "3.0.0 service", in: inV1Template,
		live: `"metadata":{"name":"a-1","creationTimestamp":null},"spec":{"timeoutSeconds":7}`,
		sent: `"spec":{}`, want: `"spec":{"timeoutSeconds":7}`,
	},
	{
		name: "v1's tags", schema: "3.0.0 service", in: inV1Spec,
		live: `"traffic":[{"revisionName":"a","tag":"x","url":"u"},{"revisionName":"a","percent":100},{"revisionName":"b","tag":"y"},{"tag":"z"}]`,
		sent: `"traffic":[{"revisionName":"a","percent":90},{"latestRevision":true,"percent":10},{"revisionName":"a"}]`,
		want: `"traffic":[{"revisionName":"a","percent":90},{"latestRevision":true,"percent":10},{"revisionName":"a","tag":"x"},{"tag":"z"}]`,
	},
	{
		name: "a tag that the pin knows stays deleted", schema: "7.33.0 service", in: inV1Spec,
		live: `"traffic":[{"latestRevision":true,"percent":100,"tag":"x"}]`, sent: `"traffic":[{"latestRevision":true,"percent":100}]`,
	},
	{
		name: "v1's names and secrets", schema: "3.0.0 service", in: inV1Container,
		live: `"name":"app","env":[{"name":"A","valueFrom":{"a":1}},{"name":"B","valueFrom":{"b":1}},{"name":"C","valueFrom":{"c":1}}]`,
		sent: `"env":[{"name":"B"},{"name":"A","value":"plain"}]`,
		want: `"name":"app","env":[{"name":"B","valueFrom":{"b":1}},{"name":"A","value":"plain"}]`,
	},
	{
		name: "v1's runtime class stays with its base image", schema: "7.33.0 service", in: inV1Template,
		live: `"spec":{"runtimeClassName":"run.googleapis.com/linux-base-image-update"}`,
		sent: `"metadata":{"annotations":{"run.googleapis.com/base-images":"b"}}`,
		want: `"metadata":{"annotations":{"run.googleapis.com/base-images":"b"}},"spec":{"runtimeClassName":"run.googleapis.com/linux-base-image-update"}`,
	},
	{
		name: "v1's runtime class goes with its base image", schema: "7.33.0 service", in: inV1Template,
		live: `"spec":{"runtimeClassName":"run.googleapis.com/linux-base-image-update"}`, sent: `"spec":{}`,
	},
}

func TestComplete(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			whole := func(part string) string { return strings.Replace(e.in, "%", part, 1) }
			ty := schemaOf(t, e.schema)
			plan := Plan{Before: resource(t, ty, e.before), After: resource(t, ty, e.after), Origins: e.origins}
			if e.origins == nil {
				for i := range containersOf(gjson.Parse(whole(e.sent))) {
					plan.Origins = append(plan.Origins, i)
				}
			}
			body, paths, err := plan.Complete([]byte(whole(e.live)), []byte(whole(e.sent)))
			rt.Must(t, err)
			if e.want == "" {
				if string(body) != whole(e.sent) || len(paths) > 0 {
					t.Errorf("copied %q, and made %s", paths, body)
				}
			} else if diff := cmp.Diff(decode(t, whole(e.want)), decode(t, string(body))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNumbersAndTextsPassByteForByte(t *testing.T) {
	const odd = `[9007199254740993,1.50,1e400,"\u003c<é\ud83d\/"]`
	blank := resource(t, schemaOf(t, "7.33.0 v2_service"), "")
	body, paths, err := Plan{Before: blank, After: blank}.Complete([]byte(`{"a.b*":`+odd+`}`), []byte(`{"description":`+odd+"}\n"))
	rt.Must(t, err)
	if want := `{"description":` + odd + `,"a.b*":` + odd + `}`; strings.TrimSpace(string(body)) != want || len(paths) != 1 {
		t.Errorf("copied %q, and made\n%s, want\n%s", paths, body, want)
	}
}

func TestSandboxTemplatesGoByName(t *testing.T) {
	list := func(attributes map[string]cty.Type) cty.Type { return cty.List(cty.Object(attributes)) }
	templates := list(map[string]cty.Type{"name": cty.String, "image": cty.String})
	ty := cty.Object(map[string]cty.Type{"template": list(map[string]cty.Type{"sandboxes": list(map[string]cty.Type{"templates": templates})})})
	object := func(entries string) []byte {
		return []byte(`{"template":{"sandboxes":{"templates":[` + entries + `]}}}`)
	}
	body, _, err := Plan{Before: resource(t, ty, "")}.Complete(
		object(`{"name":"a","image":"1","future":"a"},{"name":"b","image":"1","future":"b"}`), object(`{"name":"b","image":"2"}`))
	rt.Must(t, err)
	if want := object(`{"name":"b","image":"2","future":"b"}`); string(body) != string(want) {
		t.Errorf("got %s, want %s", body, want)
	}
}

func TestWhatCannotBeCompletedIsRefused(t *testing.T) {
	plan := Plan{Before: resource(t, schemaOf(t, "7.33.0 v2_service"), "")}
	for _, c := range [][2]string{{`<html>`, `{}`}, {`{}`, `{"a":`}, {`{}`, `{"template":{"containers":[{"image":"a"}]}}`}} {
		if _, _, err := plan.Complete([]byte(c[0]), []byte(c[1])); err == nil {
			t.Errorf("completed %s from %s", c[1], c[0])
		}
	}
}

// Google's own types say which fields only the server sets.
func TestNoOutputIsSentBack(t *testing.T) {
	for _, object := range []proto.Message{&runpb.Service{}, &runpb.Job{}, &runpb.WorkerPool{}} {
		fields := object.ProtoReflect().Descriptor().Fields()
		for i := range fields.Len() {
			behaviours := proto.GetExtension(fields.Get(i).Options(), annotations.E_FieldBehavior).([]annotations.FieldBehavior)
			if name := fields.Get(i).JSONName(); slices.Contains(behaviours, annotations.FieldBehavior_OUTPUT_ONLY) && !isNoSetting(name) {
				t.Errorf("%s would be copied", name)
			}
		}
	}
}
