package shim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize"
)

// schemas holds upstream's schema for as long as the process lives.
type schemas struct {
	mu sync.Mutex
	// reply is the latest GetSchema reply.
	reply frame
	types map[string]cty.Type

	storing sync.WaitGroup
}

func (s *server) getSchema(ctx context.Context, request frame) (frame, error) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	return s.fetchSchema(ctx, request)
}

func (s *server) fetchSchema(ctx context.Context, request frame) (frame, error) {
	reply, err := s.cached(ctx, getSchema, request, needsNoSchemaCall)
	if err == nil {
		s.schema.reply = reply
	}
	return reply, err
}

func (s *server) getIdentitySchemas(ctx context.Context, request frame) (frame, error) {
	return s.cached(ctx, getIdentitySchemas, request, func(frame) bool { return true })
}

// needsNoSchemaCall reports whether upstream says that it works without having
// been asked for its schema. An older one may set itself up in that call.
func needsNoSchemaCall(reply frame) bool {
	capabilities, err := newMessage("tfplugin5.ServerCapabilities").decode(last(newReply(getSchema).scan(reply, "server_capabilities")))
	return err == nil && capabilities.flag("get_provider_schema_optional")
}

// cached answers a call for a schema from the cache where it can. A request
// with any field may get another reply, and a diagnostic may speak of this run,
// so neither is cached.
func (s *server) cached(ctx context.Context, call string, request frame, storable func(frame) bool) (frame, error) {
	child, err := s.upstream()
	if err != nil || len(request) > 0 {
		return s.invoke(ctx, call, request)
	}
	if reply, ok := child.cache.Load(call); ok {
		s.log.Debug("runshim answers from its cache", "call", call)
		return reply, nil
	}
	reply, err := s.invoke(ctx, call, request)
	if err == nil && last(newReply(call).scan(reply, "diagnostics")) == nil && storable(reply) {
		s.schema.storing.Go(func() {
			if err := child.cache.Store(call, reply); err != nil {
				s.log.Debug("runshim cannot cache a schema", "call", call, "error", err)
			}
		})
	}
	return reply, err
}

// typeOf returns the type of a Cloud Run resource's values. The process that
// plans is never asked for its schema, so it may have to fetch it.
func (s *server) typeOf(ctx context.Context, resource string) (cty.Type, error) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if s.schema.types == nil {
		var err error
		if s.schema.reply == nil {
			_, err = s.fetchSchema(ctx, nil)
		}
		if err == nil {
			s.schema.types, err = resourceTypes(s.schema.reply)
		}
		if err != nil {
			return cty.NilType, fmt.Errorf("cannot read upstream's schema: %w", err)
		}
	}
	ty, ok := s.schema.types[resource]
	if !ok {
		return cty.NilType, errors.New("upstream's schema lacks this resource type")
	}
	return ty, nil
}

func resourceTypes(reply frame) (map[string]cty.Type, error) {
	types, wanted := map[string]cty.Type{}, normalize.Types()
	for name, encoded := range newReply(getSchema).scanMap(reply, "resource_schemas") {
		if !slices.Contains(wanted, name) {
			continue
		}
		schema, err := newMessage("tfplugin5.Schema").decode(encoded)
		if err != nil {
			return nil, err
		}
		if types[name], err = blockType(schema.child("block")); err != nil {
			return nil, err
		}
	}
	return types, nil
}

func blockType(block message) (cty.Type, error) {
	attrs := map[string]cty.Type{}
	for _, attr := range block.children("attributes") {
		ty, err := ctyjson.UnmarshalType(attr.bytes("type"))
		if err != nil {
			return cty.NilType, err
		}
		attrs[attr.text("name")] = ty
	}
	for _, nested := range block.children("block_types") {
		ty, err := blockType(nested.child("block"))
		if err != nil {
			return cty.NilType, err
		}
		switch nested.enum("nesting") {
		case "LIST":
			ty = cty.List(ty)
		case "SET":
			ty = cty.Set(ty)
		case "MAP":
			ty = cty.Map(ty)
		}
		attrs[nested.text("type_name")] = ty
	}
	return cty.Object(attrs), nil
}
