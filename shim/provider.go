package shim

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctymsgpack "github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
)

// A providerConfig is a provider's configuration, split between runshim and upstream.
type providerConfig struct {
	// request is the call as upstream may see it: without the block.
	request frame
	// block is null where the configuration has no runshim block.
	block cty.Value
	// defaultLabels is upstream's argument, and null where the pin lacks it.
	defaultLabels cty.Value
}

// splitConfig needs no schema, and leaves the bytes of upstream's arguments
// alone. A request that it cannot read is upstream's to refuse.
func splitConfig(call string, request frame) (providerConfig, error) {
	blockType, labelsType := settings.BlockType().WithoutOptionalAttributesDeep(), cty.Map(cty.String)
	config := providerConfig{request: request, block: cty.NullVal(blockType), defaultLabels: cty.NullVal(labelsType)}
	arguments, err := decodeArguments(call, request)
	if err != nil {
		return config, nil
	}
	if labels, err := ctymsgpack.Unmarshal(arguments["default_labels"], labelsType); err == nil {
		config.defaultLabels = labels
	}

	block, inSchema := arguments[settings.BlockName]
	if !inSchema {
		return config, nil
	}
	if config.block, err = ctymsgpack.Unmarshal(block, blockType); err != nil {
		return config, fmt.Errorf("the %s block does not fit this build's schema: run the command again, with one build of runshim throughout", settings.BlockName)
	}
	delete(arguments, settings.BlockName)
	config.request, err = arguments.putIn(call, request)
	return config, err
}
