package shim

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize"
	"runshim/normalize/model"
)

// A resourceType is what runshim needs of a resource's schema.
type resourceType struct {
	// wire is the type that values are decoded as: see model.SetsAsLists.
	schema, wire cty.Type
	// outputs are the attributes that only the server sets, with dots between blocks.
	outputs []string
}

// resourceTypes holds the Cloud Run types that an upstream has, by name.
type resourceTypes map[string]resourceType

func (types resourceTypes) ctyTypes() map[string]cty.Type {
	out := make(map[string]cty.Type, len(types))
	for name, ty := range types {
		out[name] = ty.schema
	}
	return out
}

// cloudRunSchema returns upstream's types. The process that plans is never asked
// for its schema, so it may have to fetch it.
func (s *server) cloudRunSchema(ctx context.Context) (resourceTypes, error) {
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if s.schema.types != nil {
		return s.schema.types, nil
	}
	var err error
	if s.schema.reply == nil {
		_, err = s.fetchSchema(ctx, nil)
	}
	if err == nil {
		s.schema.types, err = typesInSchema(s.schema.reply)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read upstream's schema: %w", err)
	}
	return s.schema.types, nil
}

func typesInSchema(reply frame) (resourceTypes, error) {
	types, wanted := resourceTypes{}, normalize.Types()
	for name, encoded := range newReply(getSchema).scanMap(reply, "resource_schemas") {
		if !slices.Contains(wanted, name) {
			continue
		}
		schema, err := newMessage("tfplugin5.Schema").decode(encoded)
		if err != nil {
			return nil, err
		}
		ty, err := blockType(schema.child("block"))
		if err != nil {
			return nil, err
		}
		types[name] = resourceType{ty, model.SetsAsLists(ty), outputsOf(schema.child("block"), "")}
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

func outputsOf(block message, prefix string) []string {
	var outputs []string
	for _, attr := range block.children("attributes") {
		if attr.flag("computed") && !attr.flag("optional") {
			outputs = append(outputs, prefix+attr.text("name"))
		}
	}
	for _, nested := range block.children("block_types") {
		outputs = append(outputs, outputsOf(nested.child("block"), prefix+nested.text("type_name")+".")...)
	}
	return outputs
}
