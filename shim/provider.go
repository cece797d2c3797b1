package shim

import (
	"context"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
)

// A providerConfig is a provider's configuration, split between runshim and upstream.
type providerConfig struct {
	// request is the call as upstream may see it: without the block and the guard.
	request frame
	// block is null where the configuration has no runshim block.
	block cty.Value
	// guarded says that an argument held the guard's sentence.
	guarded bool
	// defaultLabels is upstream's argument, and null where the pin lacks it.
	defaultLabels cty.Value
}

// splitConfig needs no schema, and leaves the bytes of upstream's arguments
// alone. A request that it cannot read is upstream's to refuse.
func splitConfig(call string, request frame) (providerConfig, error) {
	blockType, labelsType := settings.BlockType().WithoutOptionalAttributesDeep(), cty.Map(cty.String)
	config := providerConfig{request: request, block: cty.NullVal(blockType), defaultLabels: cty.NullVal(labelsType)}
	decoded, err := newRequest(call).decode(request)
	var arguments map[string]msgpack.RawMessage
	if err != nil || msgpack.Unmarshal(decoded.child("config").bytes("msgpack"), &arguments) != nil {
		return config, nil
	}
	for name, value := range arguments {
		if textOf(value) == settings.GuardSentence {
			value, config.guarded = nil, true
		}
		// The decoder reads null as no bytes, which the encoder would write as such.
		if len(value) == 0 {
			arguments[name] = msgpack.RawMessage{msgpcode.Nil}
		}
	}
	if labels, err := ctymsgpack.Unmarshal(arguments["default_labels"], labelsType); err == nil {
		config.defaultLabels = labels
	}

	block, inSchema := arguments[settings.BlockName]
	if !inSchema && !config.guarded {
		return config, nil
	}
	if inSchema {
		if config.block, err = ctymsgpack.Unmarshal(block, blockType); err != nil {
			return config, fmt.Errorf("the %s block does not fit this build's schema: run the command again, with one build of runshim throughout", settings.BlockName)
		}
	}
	delete(arguments, settings.BlockName)
	rest, restErr := msgpack.Marshal(arguments)
	decoded.setMsgpack("config", rest)
	config.request, err = decoded.encode()
	return config, errors.Join(restErr, err)
}

// textOf returns a known string, and "" for any other value.
func textOf(value msgpack.RawMessage) string {
	var text string
	_ = msgpack.Unmarshal(value, &text)
	return text
}

// ProviderArguments returns the names of the arguments that an upstream binary's provider block takes.
func ProviderArguments(ctx context.Context, binary string) ([]string, error) {
	reply, err := schemaOfBinary(ctx, binary)
	if err != nil {
		return nil, err
	}
	provider, err := newMessage("tfplugin5.Schema").decode(last(newReply(getSchema).scan(reply, "provider")))
	if err != nil {
		return nil, fmt.Errorf("cannot read upstream's schema of the provider block: %w", err)
	}
	var names []string
	for _, argument := range provider.child("block").children("attributes") {
		names = append(names, argument.text("name"))
	}
	return names, nil
}
