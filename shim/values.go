package shim

import (
	"bytes"
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A valueField is a DynamicValue in a message.
type valueField struct {
	in   message
	name fieldName
}

func (f valueField) msgpack() []byte { return f.in.child(f.name).bytes("msgpack") }

// isNull reports, without decoding, whether the resource does not exist.
func (f valueField) isNull() bool {
	const msgpackNil = "\xc0"
	return !f.in.has(f.name) || string(f.msgpack()) == msgpackNil
}

// sameBytes reports, without decoding, that two values are surely equal.
func sameBytes(a, b valueField) bool {
	return len(a.msgpack()) > 0 && bytes.Equal(a.msgpack(), b.msgpack())
}

// A codec decodes and encodes the values of one resource type. The errors of the
// libraries may quote a value, so its own leave them out.
type codec struct {
	resourceType
	pinned map[string]cty.Type
	// err says why there is no schema.
	err error
}

func (s *server) codecOf(ctx context.Context, name string) codec {
	types, err := s.cloudRunSchema(ctx)
	ty, ok := types[name]
	if err == nil && !ok {
		err = fmt.Errorf("upstream's schema lacks %s", name)
	}
	return codec{ty, types.ctyTypes(), err}
}

// decode returns the fields' values in order. Fields of equal bytes share one.
func (c codec) decode(fields ...valueField) ([]*value.Value, error) {
	if c.err != nil {
		return nil, c.err
	}
	values := make([]*value.Value, len(fields))
	for i, field := range fields {
		if i > 0 && sameBytes(fields[i-1], field) {
			values[i] = values[i-1]
			continue
		}
		var decoded cty.Value
		var err error
		switch {
		case field.isNull():
			decoded = cty.NullVal(c.wire)
		case len(field.msgpack()) == 0:
			decoded, err = ctyjson.Unmarshal(field.in.child(field.name).bytes("json"), c.wire)
		default:
			decoded, err = msgpack.Unmarshal(field.msgpack(), c.wire)
		}
		if err != nil {
			return nil, fmt.Errorf("%s does not fit upstream's schema", field.name)
		}
		values[i] = cloudrun.FromCty(decoded, c.schema)
	}
	return values, nil
}

func (c codec) encode(field valueField, v *value.Value) (err error) {
	misfit := fmt.Errorf("the rules made a %s that does not fit upstream's schema", field.name)
	defer func() {
		// cty panics on a list whose entries differ in type.
		if recover() != nil {
			err = misfit
		}
	}()
	data, err := msgpack.Marshal(v.Cty(c.wire), c.wire)
	if err != nil {
		return misfit
	}
	field.in.setMsgpack(field.name, data)
	return nil
}

// decodeWithoutSchema returns as much of a value as its bytes tell, which is
// enough to find its name and its annotations.
func decodeWithoutSchema(field valueField) *value.Value {
	ty, err := msgpack.ImpliedType(field.msgpack())
	if err != nil {
		return nil
	}
	decoded, err := msgpack.Unmarshal(field.msgpack(), ty)
	if err != nil {
		return nil
	}
	return cloudrun.FromCty(decoded, decoded.Type())
}
