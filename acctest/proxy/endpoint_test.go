package proxy

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"runshim/acctest/rig"
)

func TestACustomEndpointByVariableAndByArgument(t *testing.T) {
	for _, pin := range rig.Sample("7.33.0", "6.11.1", "5.42.0", "4.84.0") {
		t.Run(pin, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, rig.Setup{Upstream: pin})
			p.apply(0, "created")
			p.addUnknownField()
			p.apply(0, "by variable")
			p.Live("env.MODE", "by variable")

			var updates atomic.Int32
			front := http.StripPrefix("/front", p.front())
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method != http.MethodGet && r.Header.Get("Authorization") == "Bearer "+token && r.Header.Get("X-Goog-Request-Reason") == "test" {
					updates.Add(1)
				}
				front.ServeHTTP(w, r)
			}))
			defer server.Close()
			p.arguments = fmt.Sprintf(`%s
  request_reason               = "test"
  cloud_run_custom_endpoint    = "%[2]s/front/v1/"
  cloud_run_v2_custom_endpoint = "%[2]s/front/v2/"`, block, server.URL)
			p.apply(0, "by argument")
			if updates.Load() != 2 {
				t.Errorf("the arguments' endpoint got %d updates with upstream's headers, want 2", updates.Load())
			}
			p.Live("env.MODE", "by argument")
			p.Live(unknownField, "kept")
		})
	}
}
