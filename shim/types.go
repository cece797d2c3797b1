package shim

import (
	"context"
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize"
	"runshim/normalize/ignorechanges"
	"runshim/normalize/value"
)

// A resourceType is what runshim needs of a resource's schema.
type resourceType struct {
	// wire is the type that values are decoded as: see value.SetsAsLists.
	schema, wire cty.Type
	// version is that of the schema, which state notes beside each object.
	version int64
	// attributes holds each by its name, with dots between blocks.
	attributes map[string]ignorechanges.Attribute
	// outputs are the names of those that only the server sets.
	outputs []string
}

// resourceTypes holds some of the types that an upstream has, by name.
type resourceTypes map[string]resourceType

func (types resourceTypes) ctyTypes() map[string]cty.Type {
	out := make(map[string]cty.Type, len(types))
	for name, ty := range types {
		out[name] = ty.schema
	}
	return out
}

// cloudRunSchema returns those of Cloud Run's types that upstream has.
func (s *server) cloudRunSchema(ctx context.Context) (resourceTypes, error) {
	reply, err := s.upstreamSchema(ctx)
	if err != nil {
		return nil, err
	}
	s.schema.mu.Lock()
	defer s.schema.mu.Unlock()
	if s.schema.cloudRun == nil {
		s.schema.cloudRun, err = typesInSchema(reply, normalize.Types())
	}
	return s.schema.cloudRun, err
}

// typesInSchema decodes the wanted types that a GetSchema reply has, and no others.
func typesInSchema(reply frame, wanted []string) (resourceTypes, error) {
	types := resourceTypes{}
	for name, encoded := range newReply(getSchema).scanMap(reply, "resource_schemas") {
		if !slices.Contains(wanted, name) {
			continue
		}
		schema, err := newMessage("tfplugin5.Schema").decode(encoded)
		var ty cty.Type
		if err == nil {
			ty, err = blockType(schema.child("block"))
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read upstream's schema of %s: %w", name, err)
		}
		found := resourceType{schema: ty, wire: value.SetsAsLists(ty), version: schema.number("version"), attributes: map[string]ignorechanges.Attribute{}}
		found.addAttributes(schema.child("block"), "")
		types[name] = found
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

func (t *resourceType) addAttributes(block message, prefix string) {
	for _, attr := range block.children("attributes") {
		name := prefix + attr.text("name")
		t.attributes[name] = ignorechanges.Attribute{Optional: attr.flag("optional"), Computed: attr.flag("computed"), WriteOnly: attr.flag("write_only")}
		if t.attributes[name].IsOutput() {
			t.outputs = append(t.outputs, name)
		}
	}
	for _, nested := range block.children("block_types") {
		t.addAttributes(nested.child("block"), prefix+nested.text("type_name")+".")
	}
}
