package shim

import (
	"context"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"runshim/internal/settings"
)

// validateProvider is the call in which upstream would refuse the guard.
func (s *server) validateProvider(ctx context.Context, request frame) (frame, error) {
	request, _ = withoutGuard(validateProvider, request)
	return s.invoke(ctx, validateProvider, request)
}

// withoutGuard unsets each provider argument that holds the guard's sentence,
// and reports whether there was one. It needs no schema, and leaves the bytes of
// every other argument alone. What it cannot read is upstream's to refuse.
func withoutGuard(call string, request frame) (frame, bool) {
	decoded, err := newRequest(call).decode(request)
	var arguments map[string]msgpack.RawMessage
	if err != nil || msgpack.Unmarshal(decoded.child("config").bytes("msgpack"), &arguments) != nil {
		return request, false
	}
	guarded := false
	for name, value := range arguments {
		var text string
		if msgpack.Unmarshal(value, &text) == nil && text == settings.GuardSentence {
			value, guarded = nil, true
		}
		// The decoder reads null as no bytes, which the encoder would write as such.
		if len(value) == 0 {
			arguments[name] = msgpack.RawMessage{msgpcode.Nil}
		}
	}
	if !guarded {
		return request, false
	}
	config, err := msgpack.Marshal(arguments)
	if err != nil {
		return request, true
	}
	decoded.setMsgpack("config", config)
	unguarded, err := decoded.encode()
	if err != nil {
		return request, true
	}
	return unguarded, true
}
