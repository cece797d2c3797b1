package shim

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/explain"
	"runshim/normalize/functions"
	"runshim/normalize/ignorechanges"
)

// planUnlisted plans a resource that is not Cloud Run's, and of which no list keeps
// anything. It passes as bytes, unless it is a function with an unknown value.
func (s *server) planUnlisted(ctx context.Context, request frame) (frame, error) {
	upstream, err := s.invoke(ctx, planChange, request)
	if err != nil || !s.mendsVariables(typeOf(planChange, request)) {
		return upstream, err
	}
	mended, err := s.mendFunction(ctx, request, upstream)
	if err != nil {
		s.log.Warn("runshim passes upstream's answer unchanged", "type", functions.Type, "reason", err.Error())
		return upstream, nil
	}
	return mended, nil
}

// mendsVariables reports whether the type is that of functions, and their rule is on.
func (s *server) mendsVariables(typeName string) bool {
	c := s.configured.Load()
	return typeName == functions.Type && c != nil &&
		!c.settings.AllDisabled() && !slices.Contains(c.settings.Disabled, functions.Rule)
}

func (s *server) mendFunction(ctx context.Context, request, upstream frame) (frame, error) {
	decoded, err := newRequest(planChange).decode(request)
	configField := valueField{decoded, "config"}
	if err != nil || !holdsUnknown(configField.msgpack()) {
		return upstream, err
	}
	reply, err := newReply(planChange).decode(upstream)
	if err != nil || reply.err() != nil {
		return upstream, err
	}
	ty, err := s.functionType(ctx)
	if err != nil {
		return nil, err
	}
	config, err := decodeAs(ty, configField)
	if err != nil {
		return nil, err
	}
	plannedField := valueField{reply, "planned_state"}
	planned, err := decodeAs(ty, plannedField)
	if err != nil {
		return nil, err
	}
	mended, hits := mendVariables(reply, config, planned)
	if len(hits) == 0 {
		return upstream, nil
	}
	if err := encodeAs(ty, plannedField, mended); err != nil {
		return nil, err
	}
	// The plan has the state's id, or an unknown one for a creation.
	names := ignorechanges.Request{Config: config, Prior: planned}
	s.tellHits(reply, subject{functions.Type, names.Name(), names.ID()}, hits)
	return reply.encode()
}

// mendVariables leaves alone a plan that is not the legacy SDK's: it does not have
// the fault, and Terraform would refuse the edit.
func mendVariables(reply message, config, planned cty.Value) (cty.Value, []explain.Hit) {
	if !reply.flag("legacy_type_system") {
		return planned, nil
	}
	mended, paths := functions.PlanUnknownVariables(config, planned)
	var hits []explain.Hit
	for _, path := range paths {
		hits = append(hits, explain.Hit{Rule: functions.Rule, Path: path})
	}
	return mended, hits
}

// holdsUnknown looks through an encoded value without its schema. An unknown
// value is the only one that cty writes as an extension of msgpack.
func holdsUnknown(encoded []byte) bool {
	decoder := msgpack.NewDecoder(bytes.NewReader(encoded))
	for {
		code, err := decoder.PeekCode()
		switch {
		case err != nil:
			return false
		case msgpcode.IsExt(code):
			return true
		case msgpcode.IsFixedMap(code), code == msgpcode.Map16, code == msgpcode.Map32:
			_, err = decoder.DecodeMapLen()
		case msgpcode.IsFixedArray(code), code == msgpcode.Array16, code == msgpcode.Array32:
			_, err = decoder.DecodeArrayLen()
		default:
			err = decoder.Skip()
		}
		if err != nil {
			return false
		}
	}
}

// functionType returns the type of a function's values in upstream's schema.
func (s *server) functionType(ctx context.Context) (cty.Type, error) {
	reply, err := s.upstreamSchema(ctx)
	if err != nil {
		return cty.NilType, err
	}
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if s.schema.functions == nil {
		if s.schema.functions, err = typesInSchema(reply, []string{functions.Type}); err != nil {
			return cty.NilType, err
		}
	}
	ty, ok := s.schema.functions[functions.Type]
	if !ok {
		return cty.NilType, fmt.Errorf("upstream's schema lacks %s", functions.Type)
	}
	return ty.schema, nil
}
