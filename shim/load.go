package shim

import (
	"bytes"
	"context"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/upstream"
	"runshim/normalize/cloudrun"
)

// upgradeState is how Terraform loads a resource from state, also when it does not refresh.
func (s *server) upgradeState(ctx context.Context, request frame) (frame, error) {
	typeName := typeOf(upgradeState, request)
	if !isCloudRun(typeName) {
		return s.invoke(ctx, upgradeState, request)
	}
	encoded, err := s.load(ctx, typeName, request)
	if reply, decodeErr := newReply(upgradeState).decode(encoded); err == nil && decodeErr == nil {
		s.existing.remember(typeName, existingObject{state: valueField{reply, "upgraded_state"}})
	}
	return encoded, err
}

// load returns upstream's reply to a request to load a Cloud Run resource. Where there
// is nothing to upgrade, upstream only turns JSON into msgpack, and sorts each set many
// times on the way. runshim can make the same bytes for a fraction of that, but sends
// them only if upstream has sent those very bytes for this very request before.
func (s *server) load(ctx context.Context, typeName string, request frame) (frame, error) {
	child, err := s.upstream()
	if file, settingsErr := s.settings(); err != nil || settingsErr != nil || file.AllDisabled() {
		return s.invoke(ctx, upgradeState, request)
	}
	codec := s.codecOf(ctx, typeName)
	state, own, ok := codec.loadAsItIs(request)
	if !ok {
		return s.invoke(ctx, upgradeState, request)
	}
	answer := upstream.AnswerOf(upgradeState, request, own)
	if child.cache.HasGiven(answer) {
		s.log.Debug("runshim answers from its cache", "call", upgradeState)
		return own, nil
	}
	reply, err := s.invoke(ctx, upgradeState, request)
	// The server's random uid keeps whoever has the configuration from testing
	// a guess at a secret against the digest. A failed creation may have none.
	if err == nil && bytes.Equal(reply, own) && cloudrun.ShapeOf(typeName, nil).UID(cloudrun.FromCty(state, codec.schema)) != "" {
		s.newAnswers.add(answer)
	}
	return reply, err
}

// loadAsItIs returns the state in a request, and the reply that holds it unchanged. It
// declines a state of another schema version, whose upgrade may depend on more than the request.
func (c codec) loadAsItIs(request frame) (state cty.Value, reply frame, ok bool) {
	decoded, err := newRequest(upgradeState).decode(request)
	if err != nil || c.err != nil || decoded.number("version") != c.version {
		return state, nil, false
	}
	if state, err = ctyjson.Unmarshal(decoded.child("raw_state").bytes("json"), c.wire); err != nil {
		return state, nil, false
	}
	packed, err := msgpack.Marshal(state, c.wire)
	if err != nil {
		return state, nil, false
	}
	loaded := newReply(upgradeState)
	loaded.setMsgpack("upgraded_state", packed)
	reply, err = loaded.encode()
	return state, reply, err == nil
}
