package emulator

import (
	"encoding/json"
	"io"
	"net/http"
)

// projectRoutes answer the calls that are about a project, and not one object. Requests does not list them.
func (e *Emulator) projectRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	for kind, names := range v2Names {
		mux.HandleFunc("GET /v2/projects/{project}/locations/{location}/"+names.collection, func(w http.ResponseWriter, r *http.Request) {
			objects, err := e.list(refInURL(kind, "", r.PathValue("project"), r.PathValue("location")))
			var reply []byte
			if err == nil {
				reply, err = json.Marshal(map[string][]json.RawMessage{names.collection: objects})
			}
			respond(w, reply, err)
		})
	}
	// This is Resource Manager's testIamPermissions. The caller has every permission that it asks about.
	mux.HandleFunc("POST /v1/projects/{project}", func(w http.ResponseWriter, r *http.Request) {
		asked, err := io.ReadAll(r.Body)
		respond(w, asked, err)
	})
	return mux
}

// list returns the objects of a ref's kind, project and location, in one page.
func (e *Emulator) list(like Ref) ([]json.RawMessage, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	var objects []json.RawMessage
	for ref := range e.objects {
		if like.Name = ref.Name; ref != like {
			continue
		}
		object, err := e.read(ref)
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// validate answers a creation with validateOnly, which stores nothing.
func (e *Emulator) validate(r Request) ([]byte, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	validated, _, err := write{Options: e.options, stamp: stamp{1, 1, 1, ClientAccount, ClientAccount}, ref: r.Ref}.admit(r.Body)
	if err != nil {
		return nil, err
	}
	return writeReply(r.Ref, object{json: validated})
}
