package anytype

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	rt "runshim/internal/repotest"
)

const serversVariable = variables + "LOG_EXECUTION_ID"

// A functionAPI stands in for Cloud Functions. An update replaces each top-level
// field that its mask names, and is done at once. Like the real service, it adds
// LOG_EXECUTION_ID to a function's variables.
type functionAPI struct {
	root root
	mu   sync.Mutex
	// functions holds the JSON of each by its short name.
	functions map[string]string
	writes    int
}

func (r root) serveFunctions() *functionAPI {
	api := &functionAPI{root: r, functions: map[string]string{}}
	server := httptest.NewServer(api)
	r.T.Cleanup(server.Close)
	r.Setenv("GOOGLE_CLOUDFUNCTIONS2_CUSTOM_ENDPOINT", server.URL+"/v2/")
	return api
}

func (api *functionAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api.mu.Lock()
	defer api.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	name := cmp.Or(r.URL.Query().Get("functionId"), path.Base(r.URL.Path))
	function := api.functions[name]
	switch {
	case r.Method == http.MethodPost:
		function = string(body)
	case function == "":
		http.NotFound(w, r)
		return
	case r.Method == http.MethodGet:
		_, _ = io.WriteString(w, function)
		return
	case r.Method == http.MethodPatch:
		for field := range strings.SplitSeq(r.URL.Query().Get("updateMask"), ",") {
			function, _ = sjson.Set(function, field, gjson.GetBytes(body, field).Value())
		}
	default:
		http.Error(w, "The stand-in does not know this method.", http.StatusMethodNotAllowed)
		return
	}
	if gjson.Get(function, "serviceConfig").IsObject() && !gjson.Get(function, serversVariable).Exists() {
		function, _ = sjson.Set(function, serversVariable, "true")
	}
	api.functions[name] = function
	api.writes++
	_, _ = io.WriteString(w, `{"name": "operations/1", "done": true, "response": `+function+`}`)
}

// set changes a function from outside, at paths in its JSON. An empty value removes one.
func (api *functionAPI) set(name string, values map[string]string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	for at, value := range values {
		var err error
		if value == "" {
			api.functions[name], err = sjson.Delete(api.functions[name], at)
		} else {
			api.functions[name], err = sjson.Set(api.functions[name], at, value)
		}
		rt.Must(api.root.T, err)
	}
}

// has requires a function to have these values, and to lack each path whose value is empty.
func (api *functionAPI) has(name string, values map[string]string) {
	api.root.T.Helper()
	api.mu.Lock()
	defer api.mu.Unlock()
	for at, want := range values {
		if got := gjson.Get(api.functions[name], at); got.String() != want || got.Exists() != (want != "") {
			api.root.T.Errorf("%s of %s is %s, want %q", at, name, got.Raw, want)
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
