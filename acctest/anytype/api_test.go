package anytype

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	rt "runshim/internal/repotest"
)

// A functionAPI stands in for Cloud Functions, with room for one function. An
// update replaces each top-level field that its mask names, and is done at once.
type functionAPI struct {
	root     root
	mu       sync.Mutex
	function string
	writes   int
}

func (r root) serveFunctions() *functionAPI {
	api := &functionAPI{root: r}
	server := httptest.NewServer(api)
	r.T.Cleanup(server.Close)
	r.Setenv("GOOGLE_CLOUDFUNCTIONS2_CUSTOM_ENDPOINT", server.URL+"/v2/")
	return api
}

func (api *functionAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api.mu.Lock()
	defer api.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	switch {
	case r.Method == http.MethodPost:
		api.function = string(body)
	case api.function == "":
		http.NotFound(w, r)
		return
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, api.function)
		return
	case r.Method == http.MethodPatch:
		for field := range strings.SplitSeq(r.URL.Query().Get("updateMask"), ",") {
			api.function, _ = sjson.Set(api.function, field, gjson.GetBytes(body, field).Value())
		}
	default:
		http.Error(w, "The stand-in does not know this method.", http.StatusMethodNotAllowed)
		return
	}
	api.writes++
	_, _ = io.WriteString(w, `{"name": "operations/1", "done": true, "response": `+api.function+`}`)
}

// set changes the function from outside, at paths in its JSON. An empty value removes one.
func (api *functionAPI) set(values map[string]string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	for path, value := range values {
		var err error
		if value == "" {
			api.function, err = sjson.Delete(api.function, path)
		} else {
			api.function, err = sjson.Set(api.function, path, value)
		}
		rt.Must(api.root.T, err)
	}
}

// has requires the function to have these values, and to lack each path whose value is empty.
func (api *functionAPI) has(values map[string]string) {
	api.root.T.Helper()
	api.mu.Lock()
	defer api.mu.Unlock()
	for path, want := range values {
		if got := gjson.Get(api.function, path); got.String() != want || got.Exists() != (want != "") {
			api.root.T.Errorf("%s is %s, want %q", path, got.Raw, want)
		}
	}
}

func (api *functionAPI) wrote(want int) {
	api.root.T.Helper()
	api.mu.Lock()
	defer api.mu.Unlock()
	if api.writes != want {
		api.root.T.Errorf("the API got %d writes, want %d", api.writes, want)
	}
}
