package shim

import (
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/internal/settings"
)

// blockSchema returns a GetSchema reply that holds nothing but the runshim block.
// Protobuf merges messages that follow one another, so appending it to upstream's
// reply adds the block without decoding megabytes.
var blockSchema = sync.OnceValues(func() (frame, error) {
	reply := newReply(getSchema)
	if err := addBlock(reply.mutable("provider").mutable("block"), settings.BlockName, "SINGLE", settings.BlockType()); err != nil {
		return nil, err
	}
	return reply.encode()
})

// addBlock describes an object type as a block, and each list of objects in it as blocks too.
func addBlock(parent message, name string, nesting enumValue, ty cty.Type) error {
	nested := parent.add("block_types")
	nested.setText("type_name", name)
	nested.setEnum("nesting", nesting)
	block := nested.mutable("block")
	block.setText("description", settings.Description(name))
	for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
		var err error
		if part := ty.AttributeType(name); part.IsListType() && part.ElementType().IsObjectType() {
			err = addBlock(block, name, "LIST", part.ElementType())
		} else {
			err = addArgument(block, name, part, !ty.AttributeOptional(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func addArgument(block message, name string, ty cty.Type, required bool) error {
	encoded, err := ctyjson.MarshalType(ty)
	argument := block.add("attributes")
	argument.setText("name", name)
	argument.setText("description", settings.Description(name))
	argument.setBytes("type", encoded)
	if required {
		argument.setFlag("required")
	} else {
		argument.setFlag("optional")
	}
	return err
}
