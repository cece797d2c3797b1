package shim

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/vmihailenco/msgpack/v5"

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
	own := codec.loadAsItIs(request)
	if own == nil {
		return s.invoke(ctx, upgradeState, request)
	}
	answer := upstream.AnswerOf(upgradeState, request, own)
	if child.cache.HasGiven(answer) {
		s.log.Debug("runshim answers from its cache", "call", upgradeState)
		return own, nil
	}
	reply, err := s.invoke(ctx, upgradeState, request)
	// The uid keeps whoever has the configuration from testing a guess at a secret against the digest.
	if err == nil && bytes.Equal(reply, own) && codec.hasUID(typeName, reply) {
		s.newAnswers.add(answer)
	}
	return reply, err
}

// loadAsItIs returns the reply that holds a request's state unchanged, or nil. It declines a
// state of another schema version, whose upgrade may depend on more than the request.
// It needs no types: where they would make a difference, upstream's reply is another.
func (c codec) loadAsItIs(request frame) frame {
	decoded, err := newRequest(upgradeState).decode(request)
	if err != nil || c.err != nil || decoded.number("version") != c.version {
		return nil
	}
	var state any
	var packed bytes.Buffer
	encoder := msgpack.NewEncoder(&packed).SetSortMapKeys(true)
	encoder.UseCompactFloats(true)
	if json.Unmarshal(decoded.child("raw_state").bytes("json"), &state) != nil || encoder.Encode(state) != nil {
		return nil
	}
	loaded := newReply(upgradeState)
	loaded.setMsgpack("upgraded_state", packed.Bytes())
	reply, _ := loaded.encode()
	return reply
}

// hasUID reports whether a loaded state has the server's random id. A failed creation may have none.
func (c codec) hasUID(typeName string, encoded frame) bool {
	reply, err := newReply(upgradeState).decode(encoded)
	if err != nil {
		return false
	}
	state, err := c.decode(valueField{reply, "upgraded_state"})
	return err == nil && cloudrun.ShapeOf(typeName, nil).UID(state[0]) != ""
}
