package emulator

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// GcloudPrefix is the path under which the real gcloud calls the emulator. Its
// calls are outside edits: Requests does not list them, and no fault touches them.
const GcloudPrefix = "/gcloud/"

// gcloudRoutes go by path alone. gcloud puts the region before the endpoint's
// host, so most of its calls arrive only because the emulator is also its proxy.
func (e *Emulator) gcloudRoutes() http.Handler {
	const (
		serving = GcloudPrefix + "apis/" + serviceGroup + "/namespaces/{project}/"
		jobs    = GcloudPrefix + "apis/" + jobGroup + "/namespaces/{project}/jobs"
		project = GcloudPrefix + "v1/projects/{project}"
	)
	mux := http.NewServeMux()
	route := func(pattern string, kind Kind, answer func(Ref, []byte) ([]byte, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(r.Body)
			if err == nil {
				e.mu.Lock()
				defer e.mu.Unlock()
				body, err = answer(refInURL(kind, r.PathValue("name"), r.PathValue("project"), ""), body)
			}
			respond(w, body, err)
		})
	}
	constant := func(pattern, reply string) {
		route(pattern, "", func(Ref, []byte) ([]byte, error) { return []byte(reply), nil })
	}
	for collection, kind := range map[string]Kind{serving + "services": ServiceV1, jobs: jobV1} {
		route("GET "+collection+"/{name}", kind, func(ref Ref, _ []byte) ([]byte, error) { return e.read(ref) })
		route("PUT "+collection+"/{name}", kind, e.gcloudWrite)
		route("POST "+collection, kind, e.gcloudWrite)
	}
	route("GET "+serving+"revisions/{name}", ServiceV1, func(ref Ref, _ []byte) ([]byte, error) { return e.revision(ref) })
	constant("GET "+project, `{"projectNumber":"`+projectNumber+`"}`)
	constant("GET "+project+"/services/{api}", `{"state":"ENABLED"}`)
	constant(project+"/locations/{location}/services/{iamCall}", `{}`)
	return mux
}

// gcloudWrite creates an object if the URL names none, and otherwise replaces it.
func (e *Emulator) gcloudWrite(ref Ref, body []byte) ([]byte, error) {
	write := e.store
	if ref.Name == "" {
		ref.Name, write = gjson.GetBytes(body, "metadata.name").Str, e.create
	}
	before, existed := e.objects[ref.key()]
	d := &draft{ref: ref, json: body}
	d.keepStage()
	if err := write(OutsideAccount, ref, d.json); err != nil {
		return nil, err
	}
	stored := e.objects[ref.key()]
	stored.managedAs = ref.key().Kind
	if existed {
		stored.managedAs = before.managedAs
	}
	// A setting that the emulator cannot translate fails the deploy, and not some later read.
	ref.Kind = stored.managedAs
	if _, err := e.view(ref, stored); err != nil {
		delete(e.objects, ref.key())
		if existed {
			e.objects[ref.key()] = before
		}
		return nil, err
	}
	e.objects[ref.key()] = stored
	return stored.json, nil
}

// revision answers with a revision whose image is a digest, which gcloud reads to pin the image.
func (e *Emulator) revision(ref Ref) ([]byte, error) {
	for key, stored := range e.objects {
		i := stored.revisions.index(ref.Name)
		if i < 0 || key.Kind != Service || key.Project != ref.Project {
			continue
		}
		// The template is in the version that wrote it.
		image := gjson.Get(stored.revisions[i].template, "[containers,spec.containers].0.0.image").Str
		digest := image
		if !strings.Contains(image, "@") {
			digest = fmt.Sprintf("%s%s@sha256:%x", image[:strings.LastIndex(image, "/")+1], baseName(image), sha256.Sum256([]byte(image)))
		}
		return fmt.Appendf(nil, `{"apiVersion":%q,"kind":"Revision","metadata":{"name":%q,"namespace":%q},`+
			`"spec":{"containers":[{"image":%[4]q}]},"status":{"imageDigest":%[4]q,"conditions":[{"type":"Ready","status":"True"}]}}`,
			serviceGroup, ref.Name, projectNumber, digest), nil
	}
	return nil, notFound(ref)
}
