package shim

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"runshim/normalize"
	"runshim/normalize/explain"
	"runshim/normalize/model"
)

// A hitLog tells the user which rules fired, in the ways that they asked for.
type hitLog struct {
	// explain asks for warnings, and report names a file to append to.
	explain bool
	report  string

	mu sync.Mutex
	// held has what fired in a resource's Read until its Plan, so that the two are told as one.
	held map[[2]string][]explain.Hit
}

func newHitLog() *hitLog {
	return &hitLog{
		explain: !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv("RUNSHIM_EXPLAIN"))),
		report:  os.Getenv("RUNSHIM_REPORT"),
		held:    map[[2]string][]explain.Hit{},
	}
}

func idOf(state *model.Value) string { return state.Get("id").Text() }

func (l *hitLog) hold(r normalize.Resource, state *model.Value, hits []explain.Hit) {
	if len(hits) > 0 && (l.explain || l.report != "") {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.held[[2]string{r.Type, idOf(state)}] = hits
	}
}

// planned tells of the hits of a resource's Read and Plan.
func (l *hitLog) planned(r normalize.Resource, state, config *model.Value, hits []explain.Hit) []normalize.Notice {
	key := [2]string{r.Type, idOf(state)}
	l.mu.Lock()
	hits = append(l.held[key], hits...)
	delete(l.held, key)
	l.mu.Unlock()

	if state.IsNull() {
		state = config
	}
	notices := l.explained(r, state, hits)
	if l.report != "" && len(hits) > 0 {
		if err := appendReport(l.report, r.Type, state, hits); err != nil {
			notices = append(notices, normalize.Notice{
				Summary: "runshim cannot write its report",
				Detail:  fmt.Sprintf("%s. Set RUNSHIM_REPORT to a file in a folder that exists and can be written. The plan is not affected.", err),
			})
		}
	}
	return notices
}

// explained returns the resource's warning, if one is wanted. The id tells one
// name in two regions apart; Terraform prints it anyway.
func (l *hitLog) explained(r normalize.Resource, state *model.Value, hits []explain.Hit) []normalize.Notice {
	if !l.explain || len(hits) == 0 {
		return nil
	}
	summary, detail := explain.Warning(fmt.Sprintf("%s (%s)", r.Title(state), idOf(state)), hits)
	return []normalize.Notice{{Summary: summary, Detail: detail}}
}
