package shim

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"runshim/internal/upstream"
	"runshim/normalize"
)

// schemas holds upstream's schema for as long as the process lives.
type schemas struct {
	mu sync.Mutex
	// reply is the latest GetSchema reply.
	reply frame
	// preloaded is the reply that the cache held when the process started, or nil.
	preloaded frame
	// Each of these is nil until a call has needed its types.
	cloudRun, functions resourceTypes

	storing sync.WaitGroup
}

// getSchema answers with upstream's schema and the runshim block. The cache holds upstream's alone.
func (s *server) getSchema(ctx context.Context, request frame) (frame, error) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	reply, err := s.fetchSchema(ctx, request)
	if err != nil {
		return nil, err
	}
	block, err := blockSchema()
	return slices.Concat(reply, block), err
}

// upstreamSchema returns upstream's GetSchema reply. The process that plans is
// never asked for its schema, so it may have to fetch it.
func (s *server) upstreamSchema(ctx context.Context) (frame, error) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if s.schema.reply != nil {
		return s.schema.reply, nil
	}
	reply, err := s.fetchSchema(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot read upstream's schema: %w", err)
	}
	return reply, nil
}

// preloadSchema reads the cached schema and Cloud Run's types in it, before any call needs them.
func (s *server) preloadSchema(cache *upstream.Cache) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if reply, ok := cache.Load(getSchema); ok {
		s.schema.preloaded = reply
		s.schema.cloudRun, _ = typesInSchema(reply, normalize.Types()) // the call that needs them tries again
	}
}

func (s *server) fetchSchema(ctx context.Context, request frame) (frame, error) {
	if s.schema.preloaded != nil && len(request) == 0 {
		s.log.Debug("runshim answers from its cache", "call", getSchema)
		s.schema.reply = s.schema.preloaded
		return s.schema.reply, nil
	}
	reply, err := s.cached(ctx, getSchema, request, needsNoSchemaCall)
	if err == nil {
		s.schema.reply = reply
	}
	return reply, err
}

// getIdentitySchemas also remembers that an older upstream lacks the call, or
// Terraform would start it only to hear that.
func (s *server) getIdentitySchemas(ctx context.Context, request frame) (frame, error) {
	const lacksCall = getIdentitySchemas + ".unimplemented"
	child, err := s.upstream()
	if err != nil {
		return nil, noUpstreamError{err}
	}
	if text, ok := child.cache.Load(lacksCall); ok {
		return nil, status.Error(codes.Unimplemented, string(text))
	}
	reply, err := s.cached(ctx, getIdentitySchemas, request, func(frame) bool { return true })
	if status.Code(err) == codes.Unimplemented {
		s.store(child.cache, lacksCall, frame(status.Convert(err).Message()))
	}
	return reply, err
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
		s.store(child.cache, call, reply)
	}
	return reply, err
}

// store writes to the cache in the background.
func (s *server) store(cache *upstream.Cache, call string, reply frame) {
	s.schema.storing.Go(func() {
		if err := cache.Store(call, reply); err != nil {
			s.log.Debug("runshim cannot cache a schema", "call", call, "error", err)
		}
	})
}
