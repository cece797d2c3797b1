package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
)

const (
	// matchers is the number of path_matcher blocks in the URL map.
	matchers = 500
	// A backend's URL is this and its name.
	backends = "https://www.googleapis.com/compute/v1/projects/" + emulator.Project + "/global/backendServices/"
)

func blocksTable() table {
	return table{
		heading: "| Empty plan | Pairs | Whole list ignored | One field of each block | Ratio | Goal | Ratio of CPU time |\n" +
			"|---|--:|--:|--:|--:|--:|--:|\n",
		benchmarks: []benchmark{{"URL map of 500 blocks", ignoreInManyBlocks}},
	}
}

// ignoreInManyBlocks compares two lists on a URL map in which someone has changed each block.
func ignoreInManyBlocks(ctx context.Context, b bench) (string, error) {
	const goal = 1.5
	api := httptest.NewServer(liveURLMap())
	defer api.Close()
	var whole, field side
	for s, ignored := range map[*side]string{&whole: "path_matcher", &field: "path_matcher.default_service"} {
		var err error
		if s.Workspace, err = b.workspace(ctx); err != nil {
			return "", err
		}
		defer s.Close()
		s.Setenv("GOOGLE_COMPUTE_CUSTOM_ENDPOINT", api.URL+"/compute/v1/")
		if err := b.importURLMap(ctx, s.Workspace, ignored); err != nil {
			return "", err
		}
	}
	plans := planBenchmark{pairs: b.limit(7)}
	if err := plans.timePairs(ctx, &whole, &field); err != nil {
		return "", err
	}
	wallWhole, cpuWhole := medians(whole.costs)
	wall, cpu := medians(field.costs)
	return fmt.Sprintf("| URL map of %d blocks | %d | %.2f s | %.2f s | **%.2f** | %.2f | %.2f |\n",
		matchers, plans.pairs, wallWhole, wall, wall/wallWhole, goal, cpu/cpuWhole), nil
}

// liveURLMap answers each read with the same URL map.
func liveURLMap() http.HandlerFunc {
	blocks := make([]string, matchers)
	for i := range blocks {
		blocks[i] = fmt.Sprintf(`{"name": "matcher-%d", "defaultService": %q}`, i, backends+"deployed")
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"name": "routes", "selfLink": "routes", "defaultService": %q, "pathMatchers": [%s]}`,
			backends+"configured", strings.Join(blocks, ","))
	}
}

func (b bench) importURLMap(ctx context.Context, w *rig.Workspace, ignored string) error {
	list := fmt.Sprintf("ignore {\ntypes = [\"google_compute_url_map\"]\nfields = [%q]\n}", ignored)
	err := w.Write("main.tf", provider(true, list)+fmt.Sprintf(`
resource "google_compute_url_map" "routes" {
  name            = "routes"
  default_service = %[1]q

  dynamic "path_matcher" {
    for_each = range(%[2]d)
    content {
      name            = "matcher-${path_matcher.value}"
      default_service = %[1]q
    }
  }
}
`, backends+"configured", matchers))
	if err != nil {
		return err
	}
	return runEach(ctx, w, [][]string{
		{w.CLIPath, "init"}, {b.runshim, "install"}, {w.CLIPath, "import", "google_compute_url_map.routes", "routes"},
	})
}
