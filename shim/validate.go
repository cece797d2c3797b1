package shim

import (
	"context"
	"io"
	"os"
	"slices"

	"runshim/internal/locate"
	"runshim/internal/settings"
	"runshim/internal/upstream"
	"runshim/normalize"
)

// validate holds the settings' types and attribute paths to upstream's schema. A
// root module may use both providers, and the files that it includes are right if either has them.
func (s *server) validate(ctx context.Context, loaded settings.Settings) error {
	if !loaded.NeedsSchema() {
		return nil
	}
	reply, err := s.upstreamSchema(ctx)
	if err != nil {
		return err
	}
	own, err := pinOf(reply, loaded)
	if err != nil {
		return err
	}
	if err := loaded.Validate(own); err == nil || len(loaded.Files) == 0 {
		return err
	}
	pins := []settings.Pin{own}
	for _, provider := range locate.Providers() {
		binary, err := locate.Upstream(".", provider.FileName())
		if err != nil {
			continue // not pinned here
		}
		if pin, err := pinOfBinary(ctx, binary, loaded); err == nil {
			pins = append(pins, pin)
		}
	}
	return loaded.Validate(pins...)
}

// ValidateSettings returns an error for each type and attribute path in the
// settings that none of the upstream binaries has. It starts a binary only if a
// list needs its schema and the cache lacks that.
func ValidateSettings(ctx context.Context, loaded settings.Settings, binaries ...string) error {
	if !loaded.NeedsSchema() {
		return nil
	}
	pins := make([]settings.Pin, len(binaries))
	for i, binary := range binaries {
		var err error
		if pins[i], err = pinOfBinary(ctx, binary, loaded); err != nil {
			return err
		}
	}
	return loaded.Validate(pins...)
}

func pinOfBinary(ctx context.Context, binary string, loaded settings.Settings) (settings.Pin, error) {
	reply, err := schemaOfBinary(ctx, binary)
	if err != nil {
		return settings.Pin{}, err
	}
	return pinOf(reply, loaded)
}

func schemaOfBinary(ctx context.Context, binary string) (frame, error) {
	cache := upstream.OpenCache(binary)
	if reply, ok := cache.Load(getSchema); ok {
		return reply, nil
	}
	started := &child{upstream.Prepare(binary, os.Environ(), io.Discard, startTimeout), cache}
	s := newServer(binary, io.Discard, startTimeout)
	s.upstream = func() (*child, error) { return started, nil }
	defer s.close()
	return s.upstreamSchema(ctx)
}

// pinOf returns what the settings need to know of a GetSchema reply.
func pinOf(reply frame, loaded settings.Settings) (settings.Pin, error) {
	types, err := typesInSchema(reply, slices.Concat(normalize.Types(), loaded.OtherTypes()))
	pin := settings.Pin{Types: types.ctyTypes()}
	for name := range newReply(getSchema).scanMap(reply, "resource_schemas") {
		pin.Names = append(pin.Names, name)
	}
	return pin, err
}
