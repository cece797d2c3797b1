package shim

import (
	"context"
	"io"

	"github.com/zclconf/go-cty/cty"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/upstream"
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
		types, err := typesInSchema(reply)
		return types.ctyTypes(), err
	}
	started := &child{upstream.Prepare(binary, io.Discard, startTimeout), cache}
	s := newServer(binary, io.Discard, startTimeout)
	s.upstream = func() (*child, error) { return started, nil }
	defer s.close()
	return s.cloudRunTypes(ctx)
}

func (s *server) cloudRunTypes(ctx context.Context) (map[string]cty.Type, error) {
	types, err := s.cloudRunSchema(ctx)
	return types.ctyTypes(), err
}
