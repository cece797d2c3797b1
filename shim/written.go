package shim

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"
)

// writtenConfigs holds each configuration as the user wrote it, from its validation
// until its plan. Terraform applies ignore_changes between the two calls, so Plan
// alone cannot tell an edit from a live value.
//
// Neither call has the resource's address, and ignore_changes can alter any attribute, the
// name too. But nothing else happens between the two. So validations take turns: the next one
// of a Cloud Run resource is answered only once the plan of the last has arrived.
type writtenConfigs struct {
	mu sync.Mutex
	// awaited holds the configurations whose plans have not arrived. While turns are
	// taken there is at most one.
	awaited []*writtenConfig
	// outOfTurn says that a plan has failed to come, as for a resource that a test
	// overrides. From then on nothing waits.
	outOfTurn bool
}

type writtenConfig struct {
	typeName string
	field    valueField
	planned  chan struct{}
}

// longestTurn is how long a validation waits for the plan of the one before it.
const longestTurn = 5 * time.Second

func (s *server) validateResource(ctx context.Context, request frame) (frame, error) {
	reply, err := s.validateUpstream(ctx, validateResource, request, request)
	// Only a process that is configured plans, and only what is valid.
	if typeName := typeOf(validateResource, request); err == nil && isCloudRun(typeName) && s.configured.Load() != nil && !hasError(validateResource, reply) {
		if decoded, err := newRequest(validateResource).decode(request); err == nil {
			s.written.await(&writtenConfig{typeName, valueField{decoded, "config"}, make(chan struct{})}, longestTurn)
		}
	}
	return reply, err
}

// await returns once it is a configuration's turn.
func (w *writtenConfigs) await(config *writtenConfig, patience time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for len(w.awaited) > 0 && !w.outOfTurn {
		before := w.awaited[0]
		w.mu.Unlock()
		select {
		case <-before.planned:
		case <-time.After(patience):
		}
		w.mu.Lock()
		w.outOfTurn = w.outOfTurn || slices.Contains(w.awaited, before)
	}
	w.awaited = append(w.awaited, config)
}

// take returns the written form of the configuration in a request for a plan. That is
// the same field where the two do not differ. Sure is false if it may be any of several.
func (w *writtenConfigs) take(request message) (written valueField, sure bool) {
	config := valueField{request, "config"}
	w.mu.Lock()
	defer w.mu.Unlock()
	candidates := slices.DeleteFunc(slices.Clone(w.awaited), func(c *writtenConfig) bool { return c.typeName != request.text("type_name") })
	found := slices.IndexFunc(candidates, func(c *writtenConfig) bool { return bytes.Equal(c.field.msgpack(), config.msgpack()) })
	switch {
	case found >= 0:
		written = config
	case len(candidates) == 0 || config.isNull() || (valueField{request, "prior_state"}).isNull():
		// Nothing is ignored in a creation. The second plan of a replacement has no validation of its own.
		return config, true
	case len(candidates) == 1:
		found, written = 0, candidates[0].field
	default:
		name := nameIn(config)
		candidates = slices.DeleteFunc(candidates, func(c *writtenConfig) bool { return name.Name == "" || nameIn(c.field) != name })
		if len(candidates) != 1 {
			return config, false
		}
		found, written = 0, candidates[0].field
	}
	w.awaited = slices.DeleteFunc(w.awaited, func(c *writtenConfig) bool { return c == candidates[found] })
	close(candidates[found].planned)
	return written, true
}
