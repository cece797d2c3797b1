package shim

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize"
	"runshim/normalize/explain"
)

func explainWanted() bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(os.Getenv("RUNSHIM_EXPLAIN")))
}

// explanations holds what fired in a resource's Read until its Plan, so that the
// two make one warning. It is nil unless the user asked for them.
type explanations struct {
	mu   sync.Mutex
	held map[[2]string][]explain.Hit
}

func (e *explanations) hold(resourceType, id string, hits []explain.Hit) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.held == nil {
		e.held = map[[2]string][]explain.Hit{}
	}
	e.held[[2]string{resourceType, id}] = hits
}

func (e *explanations) release(resourceType, id string) []explain.Hit {
	if e == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	key := [2]string{resourceType, id}
	defer delete(e.held, key)
	return e.held[key]
}

// explain adds the resource's warning to a reply, and reports whether it did.
// The id tells one name in two regions apart; Terraform prints it anyway.
func (c *resourceCall) explain(reply message, state cty.Value, hits []explain.Hit) bool {
	if c.explanation == nil || len(hits) == 0 {
		return false
	}
	summary, detail := explain.Warning(fmt.Sprintf("%s (%s)", c.resource(), normalize.ID(state)), hits)
	reply.addDiagnostic(severityWarning, summary, detail)
	return true
}

func (c *resourceCall) logHits(call string, hits []explain.Hit) {
	_, detail := explain.Warning("", hits)
	c.log.Debug("runshim edits upstream's answer", "call", call, "type", c.rules.Type, "edits", strings.ReplaceAll(detail, "\n", "; "))
}
