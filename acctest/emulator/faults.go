package emulator

import (
	"context"
	"errors"
	"net/http"
	"sync"
)

// FailReads makes every GET fail with 403, which the provider does not retry, or
// work again, which also ends every outage.
func (e *Emulator) FailReads(fail bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failReads = fail
	if !fail {
		clear(e.outages)
	}
}

// An outage makes an object's reads fail, from some time after its next write.
type outage struct {
	written   bool
	readsLeft int
}

// FailReadsAfterWrite lets so many reads follow an object's next write that
// lands, and answers the rest with 503, which the provider retries.
func (e *Emulator) FailReadsAfterWrite(ref Ref, reads int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outages[ref.complete()] = &outage{readsLeft: reads}
}

// readFault counts a GET, and returns the error that it is to get, if any.
func (e *Emulator) readFault(r Request) error {
	switch o := e.outages[r.Ref]; {
	case e.failReads:
		return denied("Reading is switched off.")
	case o == nil || !o.written || r.Verb != "":
	case o.readsLeft == 0:
		return &Error{http.StatusServiceUnavailable, "UNAVAILABLE", "The service is currently unavailable."}
	default:
		o.readsLeft--
	}
	return nil
}

// An Interruption is what happens around one write from a client.
type Interruption struct {
	// Before runs first, and so between the client's read and its write, which is then
	// judged as usual. It may be nil, and may call the emulator's methods.
	Before func()
	// Status refuses the write. With zero, the write lands.
	Status int
	// NotReady makes a create or update land and then fail, as when its container does not start.
	NotReady bool
	// Then runs after that, before the client hears the answer and so before it
	// retries or reads back. It may be nil, and may call the emulator's methods.
	Then func()
}

// InterruptNextWrite arranges an interruption of an object's next create, update
// or delete. Several for one object happen in turn, one to a write.
func (e *Emulator) InterruptNextWrite(ref Ref, interruption Interruption) {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	e.interruptions[ref] = append(e.interruptions[ref], interruption)
}

func (e *Emulator) takeInterruption(r Request) Interruption {
	e.mu.Lock()
	defer e.mu.Unlock()
	waiting := e.interruptions[r.Ref]
	if !r.IsWrite() || len(waiting) == 0 {
		return Interruption{}
	}
	e.interruptions[r.Ref] = waiting[1:]
	return waiting[0]
}

// BeforeEveryWrite runs a function as Interruption.Before does, at each of an object's writes from now on. Nil ends that.
func (e *Emulator) BeforeEveryWrite(ref Ref, rival func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.rivals[ref.complete()] = rival
}

func (e *Emulator) rivalOf(r Request) func() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !r.IsWrite() {
		return nil
	}
	return e.rivals[r.Ref]
}

func (i Interruption) refusal() error {
	if i.Status == 0 {
		return nil
	}
	return &Error{i.Status, http.StatusText(i.Status), "The write was refused on purpose."}
}

// Hold keeps writes waiting.
type Hold struct {
	arrived, released chan struct{}
	arrive, release   sync.Once
}

// HoldWrites makes every create, update and delete wait until the hold is
// released. A write whose client gives up first has no effect.
func (e *Emulator) HoldWrites() *Hold {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.hold = &Hold{arrived: make(chan struct{}), released: make(chan struct{})}
	return e.hold
}

// Arrived is closed once a write is waiting.
func (h *Hold) Arrived() <-chan struct{} { return h.arrived }

// Release lets the waiting writes, and all later ones, through.
func (h *Hold) Release() { h.release.Do(func() { close(h.released) }) }

func (e *Emulator) waitForRelease(ctx context.Context) error {
	e.mu.Lock()
	hold := e.hold
	e.mu.Unlock()
	if hold == nil {
		return nil
	}
	hold.arrive.Do(func() { close(hold.arrived) })
	select {
	case <-hold.released:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-e.closed:
		return errors.New("the emulator is closing")
	}
}
