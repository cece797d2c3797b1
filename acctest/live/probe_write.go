package main

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"runshim/acctest/emulator"
)

// The ways in which a probe writes its object, and what it makes of a refusal.

// send makes the object or, once it has been read, updates it.
func (p *probe) send(more fields) error {
	body, err := p.body(p.ref, p.runID, more)
	switch {
	case err != nil:
		return err
	case p.object.Exists():
		return p.update(p.ctx, p.ref, body)
	}
	return p.create(p.ctx, p.ref, body)
}

// writes sends the least body with more fields, and reads the object back.
func (p *probe) writes(more fields) {
	if !p.stopped() {
		p.err = p.send(more)
		p.read(p.ref.Kind)
	}
}

// namesMissing writes a body that names a secret, a database or the like in the most ordinary way.
// The suite creates none of those, so a refusal is a skip. The least body goes first, so that a
// refusal of any write at all is not taken for that. What a check is about belongs in stores.
func (p *probe) namesMissing(ordinary fields) {
	if !p.object.Exists() {
		p.writes(nil)
	}
	if p.stopped() {
		return
	}
	switch err := p.send(ordinary); {
	case isRefusal(err):
		p.skipped = fmt.Sprintf("An ordinary request that names something which does not exist got %d.", statusOf(err))
	case !errors.Is(err, errNotReady):
		p.err = err
	}
	p.read(p.ref.Kind)
}

// stores is writes for a body that the server must accept, though it need not become ready.
func (p *probe) stores(more fields) {
	if !p.stopped() {
		p.accepted(p.send(more))
	}
}

// sendsBack writes the object as it was read, but for some fields. The server must accept that.
func (p *probe) sendsBack(changed fields) {
	if p.stopped() {
		return
	}
	all := fields{}
	maps.Copy(all, changed)
	if p.ref.Kind == emulator.WorkerPool {
		all["scaling"] = noInstances // A reply may leave the zero out.
	}
	var body []byte
	if body, p.err = all.setIn(p.ref.Kind, []byte(p.object.Raw)); p.err == nil {
		p.accepted(p.update(p.ctx, p.ref, body))
	}
}

// accepted takes the outcome of a write. A refusal contradicts the check, and ends it.
func (p *probe) accepted(err error) {
	if isRefusal(err) {
		p.contradict("The write got %d, where it should have been stored.", statusOf(err))
	}
	if !errors.Is(err, errNotReady) {
		p.err = err
	}
	p.read(p.ref.Kind)
}

// isRefusal reports whether the server may have turned a write down for what its body holds.
func isRefusal(err error) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound}, statusOf(err))
}

// failsToStart writes a container that cannot start. It is a skip if that becomes ready.
func (p *probe) failsToStart() {
	if p.stopped() {
		return
	}
	if p.emulator != nil { // It starts no container, so it has to be told.
		p.emulator.InterruptNextWrite(p.ref, emulator.Interruption{NotReady: true})
	}
	switch err := p.send(fields{"containers.0.command": `["/no-such-program"]`}); {
	case err == nil:
		p.skipped = "The write succeeded."
	case !errors.Is(err, errNotReady):
		p.err = err
	}
	p.read(p.ref.Kind)
}

// A refusal is an HTTP status and, unless it is empty, the API's name for it.
type refusal struct {
	status int
	reason string
}

func (r refusal) String() string { return strings.TrimSpace(fmt.Sprint(r.status, " ", r.reason)) }

var (
	invalid   = refusal{status: http.StatusBadRequest}
	stale     = refusal{http.StatusConflict, "ABORTED"}
	nameTaken = refusal{http.StatusConflict, "ALREADY_EXISTS"}
)

// refuses expects a write to be refused in one way.
func (p *probe) refuses(want refusal, more fields) {
	if p.stopped() {
		return
	}
	err := p.send(more)
	switch got := (refusal{statusOf(err), reasonOf(err)}); {
	case got.status == want.status && (want.reason == "" || got.reason == want.reason):
	case err == nil || errors.Is(err, errNotReady):
		p.contradict("The write was accepted, where %s was expected.", want)
		p.read(p.ref.Kind)
	case got.status == http.StatusBadRequest || got.status == http.StatusConflict:
		p.contradict("The write got %s, not %s.", got, want)
	default:
		p.err = err
	}
}
