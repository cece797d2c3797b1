package normalize

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/value"
)

// A world is one resource in Terraform's state and on a server, with a stand-in
// for upstream between them. Scenarios do the same with the real ones.
type world struct {
	t interface {
		Helper()
		Fatalf(format string, args ...any)
	}
	schema
	Resource
	state   *value.Value
	private []byte

	// object is what the server has stored, and sent what the last write sent
	// in place of prior.
	object, sent, prior *value.Value
	generation, writes  int
	uid                 string
	reads, writesAtRead int
	// noProxy makes every write unconditional.
	noProxy bool
	// alter is what the server does to each object that it stores.
	alter func(*value.Value) *value.Value
	// beforeWrite and afterWrite run once, around Terraform's next write.
	beforeWrite, afterWrite func()
	// computes makes upstream plan some omitted attributes from the state.
	computes bool
	// refuse fails a write before it lands, and failAfter once it has.
	refuse, failAfter, unreadable bool
	// The server may not count an update that changes nothing, or others' writes on a type that has update_time.
	uncountedNoOps, uncountedWrites bool
}

// store is a write by someone else.
func (w *world) store(object *value.Value) {
	w.storeAs(object, !w.uncountedWrites || !object.CanHave(value.To("update_time")))
}

func (w *world) storeAs(object *value.Value, counted bool) {
	if w.alter != nil {
		object = w.alter(w.decoded(object))
	}
	if w.writes++; counted {
		w.generation++
	}
	object = object.With(value.To("update_time"), value.String(strconv.Itoa(w.writes)))
	w.object = w.decoded(w.identified(object, w.generation).With(w.shape.Metadata.To("uid"), value.String(cmp.Or(w.uid, "u"))))
}

func (w *world) read(state *value.Value, _ bool) (*value.Value, error) {
	w.writesAtRead = w.writes
	if w.reads++; w.unreadable {
		return nil, errors.New("Error 503")
	}
	return w.decoded(w.asState(w.object, state)), nil
}

// interfere lets someone else write between runshim's read and its write.
func (w *world) interfere() {
	if before := w.beforeWrite; before != nil {
		w.beforeWrite = nil
		before()
	}
}

func (w *world) write(prior, planned *value.Value) WriteResult {
	w.sent, w.prior = w.shape.Settings(planned), prior
	if !w.refuse {
		stored := unknownAsNull(w.sent)
		if w.alter != nil {
			stored = w.alter(w.decoded(stored))
		}
		if !w.uncountedNoOps || len(differences(settingsOf(w.shape.Settings(w.object)), settingsOf(stored))) > 0 {
			w.storeAs(stored, true)
		}
	}
	if after := w.afterWrite; after != nil {
		w.afterWrite = nil
		after()
	}
	if w.refuse || w.failAfter {
		// Upstream's SDK puts the failed plan into state.
		return WriteResult{State: w.decoded(unknownAsNull(planned.With(w.shape.Version, prior.At(w.shape.Version)))), Failed: true}
	}
	return WriteResult{State: w.decoded(w.asState(w.object, planned))}
}

func (w *world) refresh() {
	fresh := w.decoded(w.asState(w.object, w.state))
	out := w.OnRead(ReadCall{State: w.state, Fresh: fresh, Private: w.private})
	w.take(out, fresh, w.private)
}

func (w *world) take(out Outcome, upstream *value.Value, private []byte) {
	w.t.Helper()
	if out.Doubt != nil {
		w.t.Fatalf("%v", out.Doubt)
	}
	if w.state, w.private = w.decoded(cmp.Or(out.Value, upstream)), private; out.Private != nil {
		w.private = out.Private
	}
}

// A savedPlan is a plan with what it was made from.
type savedPlan struct {
	Outcome
	state, config, planned *value.Value
}

// changes returns the paths that the plan shows, the version aside.
func (p savedPlan) changes() []string {
	return slices.DeleteFunc(differences(settingsOf(p.state), settingsOf(p.planned)), func(at string) bool {
		return matches(`\.etag|\.metadata\.0\.resource_version`, at)
	})
}

func (p savedPlan) isEmpty() bool {
	return len(differences(settingsOf(p.state), settingsOf(p.planned))) == 0
}

func (out Outcome) says(text string) bool {
	return slices.ContainsFunc(out.Warnings, func(n Notice) bool { return strings.Contains(n.Summary+n.Detail, text) })
}

func (w *world) planWithoutRefresh(config *value.Value) savedPlan {
	w.t.Helper()
	config = w.decoded(w.identified(config, 0))
	planned := w.decoded(w.upstreamsPlan(w.state, config, w.computes))
	out := w.OnPlan(PlanCall{State: w.state, Config: config, Planned: planned, Private: w.private})
	if out.Stop != nil && len(w.Lists) == 0 && !w.HasBlock || out.Doubt != nil {
		w.t.Fatalf("%v %v", out.Stop, out.Doubt)
	}
	return savedPlan{out, w.state, config, w.decoded(cmp.Or(out.Value, planned))}
}

func (w *world) plan(config *value.Value) savedPlan {
	w.t.Helper()
	if w.state != nil {
		w.refresh()
	}
	return w.planWithoutRefresh(config)
}

func (w *world) applySaved(p savedPlan) Outcome {
	w.t.Helper()
	if p.isEmpty() {
		return Outcome{}
	}
	var written WriteResult
	remote := func(conditional bool) Remote {
		return Remote{Read: w.read, Write: func(sending WriteRequest) WriteResult {
			if w.interfere(); conditional && w.writes != w.writesAtRead {
				return WriteResult{Conflict: true}
			}
			written = w.write(sending.Prior, sending.Planned)
			return written
		}}
	}
	out := w.OnApply(ApplyCall{
		State: p.state, Config: p.config, Planned: p.planned, PlannedPrivate: p.Private, Direct: remote(false), Conditional: remote(!w.noProxy),
	})
	w.take(out, written.State, nil)
	return out
}

func (w *world) apply(config *value.Value) Outcome {
	w.t.Helper()
	return w.applySaved(w.plan(config))
}
