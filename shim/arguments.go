package shim

import (
	"errors"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// encodedArguments holds the provider's arguments by name. Their bytes are left alone, so it needs no schema.
type encodedArguments map[string]msgpack.RawMessage

// decodeArguments reads a request that validates or configures the provider.
func decodeArguments(call string, request frame) (encodedArguments, error) {
	decoded, err := newRequest(call).decode(request)
	var arguments encodedArguments
	// The libraries' errors may quote a value.
	if err != nil || msgpack.Unmarshal(decoded.child("config").bytes("msgpack"), &arguments) != nil {
		return nil, errors.New("the provider's configuration cannot be decoded")
	}
	for name, value := range arguments {
		// The decoder reads null as no bytes, which the encoder would write as such.
		if len(value) == 0 {
			arguments[name] = msgpack.RawMessage{msgpcode.Nil}
		}
	}
	return arguments, nil
}

// putIn returns the request with these arguments in place of its own.
func (arguments encodedArguments) putIn(call string, request frame) (frame, error) {
	decoded, err := newRequest(call).decode(request)
	if err != nil {
		return nil, err
	}
	config, err := msgpack.Marshal(arguments)
	if err != nil {
		return nil, err
	}
	decoded.setMsgpack("config", config)
	return decoded.encode()
}

// texts returns the textOf each argument.
func (arguments encodedArguments) texts() map[string]string {
	texts := map[string]string{}
	for name, value := range arguments {
		texts[name] = textOf(value)
	}
	return texts
}

// textOf returns a known string, and "" for any other value.
func textOf(value msgpack.RawMessage) string {
	var text string
	_ = msgpack.Unmarshal(value, &text)
	return text
}
