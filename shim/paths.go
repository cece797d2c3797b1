package shim

import (
	"context"
	"io"

	"github.com/zclconf/go-cty/cty"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/upstream"
	"runshim/normalize"
)

// validatePaths holds the settings' attribute paths to upstream's schema. A root
// module may use both providers, and a path is right if either has it.
func (s *server) validatePaths(ctx context.Context, loaded settings.Settings) error {
	own, err := s.cloudRunTypes(ctx)
	if err != nil || loaded.ValidatePaths(own) == nil {
		return err
	}
	schemas := []map[string]cty.Type{own}
	for _, provider := range locate.Providers() {
		binary, err := locate.Upstream(".", provider.FileName())
		if err != nil {
			continue // not pinned here
		}
		if types, err := CloudRunTypes(ctx, binary); err == nil {
			schemas = append(schemas, types)
		}
	}
	return loaded.ValidatePaths(schemas...)
}

// CloudRunTypes returns the Cloud Run resource types of an upstream binary, by name.
func CloudRunTypes(ctx context.Context, binary string) (map[string]cty.Type, error) {
	cache := upstream.OpenCache(binary)
	if reply, ok := cache.Load(getSchema); ok {
		return resourceTypes(reply)
	}
	started := &child{upstream.Prepare(binary, io.Discard, startTimeout), cache}
	s := newServer(binary, io.Discard, startTimeout)
	s.upstream = func() (*child, error) { return started, nil }
	defer s.close()
	return s.cloudRunTypes(ctx)
}

// cloudRunTypes returns every type that typeOf knows.
func (s *server) cloudRunTypes(ctx context.Context) (map[string]cty.Type, error) {
	types := map[string]cty.Type{}
	var lastErr error
	for _, name := range normalize.Types() {
		if ty, err := s.typeOf(ctx, name); err == nil {
			types[name] = ty
		} else {
			lastErr = err // an old upstream lacks some
		}
	}
	if len(types) == 0 {
		return nil, lastErr
	}
	return types, nil
}
