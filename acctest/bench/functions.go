package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

// functions are a workload of a type that is not Cloud Run's.
type functions struct {
	count int
	// deployed is set if a pipeline has changed each function since the apply.
	// Otherwise no list names the type.
	deployed bool
}

// The two ways to keep a function's deploy out of the plan.
const (
	functionList = `ignore {
  types  = ["google_cloudfunctions2_function"]
  fields = ["build_config.source", "service_config.environment_variables[\"RELEASE_*\"]"]
}`
	functionIgnoreChanges = `lifecycle {
    ignore_changes = [build_config[0].source, service_config[0].environment_variables["RELEASE_ID"]]
  }`
)

func (f functions) prepare(ctx context.Context, w *rig.Workspace, withRunshim bool) (func() error, error) {
	api := &functionAPI{functions: map[string]string{}}
	server := httptest.NewServer(api)
	context.AfterFunc(ctx, server.Close)
	w.Setenv("GOOGLE_CLOUDFUNCTIONS2_CUSTOM_ENDPOINT", server.URL+"/v2/")

	lists, lifecycle, deploy := ignoreList, "", func() error { return nil }
	if f.deployed {
		lists, deploy = functionList, api.deploy
	}
	if f.deployed && !withRunshim {
		lifecycle = functionIgnoreChanges
	}
	return deploy, w.Write("main.tf", provider(withRunshim, lists)+f.resource(lifecycle))
}

func (f functions) resource(lifecycle string) string {
	return fmt.Sprintf(`
resource "google_cloudfunctions2_function" "app" {
  count    = %d
  name     = "app-${count.index}"
  location = %q

  build_config {
    runtime     = "nodejs22"
    entry_point = "hello"
    source {
      storage_source {
        bucket = "sources"
        object = "app.zip"
      }
    }
  }

  service_config {
    environment_variables = merge({ RELEASE_ID = "release-1" }, { for i in range(20) : "SETTING_${i}" => "value-${count.index}-${i}" })
  }
  %s
}
`, f.count, emulator.Location, lifecycle)
}

// A functionAPI creates functions and reads them back.
type functionAPI struct {
	mu sync.Mutex
	// functions holds the JSON of each by its URL's path.
	functions map[string]string
}

func (api *functionAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	api.mu.Lock()
	defer api.mu.Unlock()
	switch function, exists := api.functions[r.URL.Path]; {
	case r.Method == http.MethodPost:
		api.functions[r.URL.Path+"/"+r.URL.Query().Get("functionId")] = string(body)
		_, _ = fmt.Fprintf(w, `{"name": "operations/1", "done": true, "response": %s}`, body)
	case r.Method == http.MethodGet && exists:
		_, _ = io.WriteString(w, function)
	default:
		http.NotFound(w, r)
	}
}

// deploy gives each function another RELEASE_ID.
func (api *functionAPI) deploy() error {
	api.mu.Lock()
	defer api.mu.Unlock()
	for path, function := range api.functions {
		if api.functions[path] = strings.Replace(function, "release-1", "release-2", 1); api.functions[path] == function {
			return fmt.Errorf("%s has no RELEASE_ID", path)
		}
	}
	return nil
}
