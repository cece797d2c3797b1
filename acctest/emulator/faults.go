package emulator

import (
	"context"
	"errors"
	"sync"
)

// FailReads makes every GET fail with 403, which the provider does not retry, or work again.
func (e *Emulator) FailReads(fail bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.failReads = fail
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
