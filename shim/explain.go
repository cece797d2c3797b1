package shim

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"runshim/normalize"
	"runshim/normalize/explain"
	"runshim/normalize/value"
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

func (l *hitLog) wanted() bool { return l.explain || l.report != "" }

// A subject is the resource that hits are about. Its id is empty if it is yet to be created.
type subject struct{ resourceType, name, id string }

func subjectOf(r normalize.Resource, v *value.Value) subject {
	return subject{r.Type, v.Name(), idOf(v)}
}

func (s subject) title() string { return strings.TrimSpace(s.resourceType + " " + s.name) }

func idOf(state *value.Value) string { return state.Get("id").Text() }

func (l *hitLog) hold(r normalize.Resource, state *value.Value, hits []explain.Hit) {
	if len(hits) > 0 && l.wanted() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.held[[2]string{r.Type, idOf(state)}] = hits
	}
}

// planned tells of the hits of a resource's Read and Plan.
func (l *hitLog) planned(r normalize.Resource, state, config *value.Value, hits []explain.Hit) []normalize.Notice {
	key := [2]string{r.Type, idOf(state)}
	l.mu.Lock()
	hits = append(l.held[key], hits...)
	delete(l.held, key)
	l.mu.Unlock()

	if state.IsNull() {
		state = config
	}
	return l.tell(subjectOf(r, state), hits)
}

// tell writes the hits of a plan to the report, and returns the warnings.
func (l *hitLog) tell(about subject, hits []explain.Hit) []normalize.Notice {
	notices := l.warnings(about, hits)
	if l.report != "" && len(hits) > 0 {
		if err := appendReport(l.report, about, hits); err != nil {
			notices = append(notices, normalize.Notice{
				Summary: "runshim cannot write its report",
				Detail:  fmt.Sprintf("%s. Set RUNSHIM_REPORT to a file in a folder that exists and can be written. The plan is not affected.", err),
			})
		}
	}
	return notices
}

// explained tells of the hits of an Apply, which go into no report.
func (l *hitLog) explained(r normalize.Resource, state *value.Value, hits []explain.Hit) []normalize.Notice {
	return l.warnings(subjectOf(r, state), hits)
}

// warnings returns the resource's warning, if one is wanted. The id tells one
// name in two regions apart; Terraform prints it anyway.
func (l *hitLog) warnings(about subject, hits []explain.Hit) []normalize.Notice {
	if !l.explain || len(hits) == 0 {
		return nil
	}
	summary, detail := explain.Warning(fmt.Sprintf("%s (%s)", about.title(), about.id), hits)
	return []normalize.Notice{{Summary: summary, Detail: detail}}
}
