package shim

import (
	"context"
	"slices"
	"sync"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// writtenConfigs holds each configuration as the user wrote it, from its validation
// until its plan. Terraform applies ignore_changes between the two calls, so Plan
// alone cannot tell an edit from a live value.
type writtenConfigs struct {
	mu      sync.Mutex
	pending []*writtenConfig
}

type writtenConfig struct {
	typeName string
	field    valueField
	// decoded is nil until a plan has had to look inside.
	decoded *value.Value
}

func (s *server) validateResource(ctx context.Context, request frame) (frame, error) {
	if typeName := typeOf(validateResource, request); isCloudRun(typeName) {
		if decoded, err := newRequest(validateResource).decode(request); err == nil {
			s.written.mu.Lock()
			s.written.pending = append(s.written.pending, &writtenConfig{typeName: typeName, field: valueField{decoded, "config"}})
			s.written.mu.Unlock()
		}
	}
	return s.validateUpstream(ctx, validateResource, request, request)
}

// take returns the written form of a plan's configuration, or nil if that is the
// same or cannot be found.
func (w *writtenConfigs) take(c *resourceCall, config *value.Value) *value.Value {
	w.mu.Lock()
	defer w.mu.Unlock()
	remove := func(matches func(*writtenConfig) bool) *writtenConfig {
		for i, written := range slices.Backward(w.pending) {
			if written.typeName == c.rules.Type && matches(written) {
				w.pending = slices.Delete(w.pending, i, i+1)
				return written
			}
		}
		return &writtenConfig{}
	}
	if remove(func(written *writtenConfig) bool { return sameBytes(written.field, valueField{c.request, "config"}) }).typeName != "" {
		return nil
	}
	return remove(func(written *writtenConfig) bool {
		if written.decoded == nil {
			if values, err := c.codec.decode(written.field); err == nil {
				written.decoded = values[0]
			}
		}
		return cloudrun.NameOneObject(written.decoded, config)
	}).decoded
}
