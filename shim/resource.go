package shim

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"runshim/internal/settings"
	"runshim/normalize"
	"runshim/normalize/owner"
)

// A resourceCall is a Plan, Read or Apply of a Cloud Run resource.
type resourceCall struct {
	*server
	rules   normalize.Resource
	file    settings.Settings
	request message
	// listed says that the resource has an ignore list, or may have one.
	listed bool
	// name is empty until a value has been decoded.
	name string
}

// onCloudRun hands a call to the handler if the rules may apply to it, and
// otherwise forwards it.
func (s *server) onCloudRun(ctx context.Context, call string, request frame, handler func(*resourceCall) (frame, error)) (frame, error) {
	typeName := string(last(newRequest(call).scan(request, "type_name")))
	if !slices.Contains(normalize.Types(), typeName) {
		return s.invoke(ctx, call, request)
	}
	file, err := s.settings()
	if err != nil {
		return badSettings(call, err), nil
	}
	decoded, err := newRequest(call).decode(request)
	if err != nil || file.AllDisabled() {
		return s.invoke(ctx, call, request)
	}
	c := &resourceCall{server: s, rules: normalize.Resource{Type: typeName, Disabled: file.Disabled}, file: file, request: decoded}
	inFile := slices.ContainsFunc(file.Blocks, func(block owner.Block) bool { return block.CoversType(typeName) })
	c.listed = c.rules.Ignores() && (inFile || bytes.Contains(request, []byte(owner.Annotation)))
	return handler(c)
}

// resource names the resource for people, as far as it is known.
func (c *resourceCall) resource() string { return strings.TrimSpace(c.rules.Type + " " + c.name) }

// adopt adds the file's lists to the annotation's.
func (c *resourceCall) adopt(annotated owner.List, err error) error {
	if err != nil {
		return annotationError{err}
	}
	c.rules.Ignore = slices.Clone(annotated)
	for _, block := range c.file.Blocks {
		if block.Mode == owner.Ignore && block.Selects(c.rules.Type, c.name, nil) {
			c.rules.Ignore = append(c.rules.Ignore, block.Fields...)
		}
	}
	c.listed = c.rules.KeepsLive()
	return nil
}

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

// decode returns the fields' values in order. The decoder's errors may quote a
// value, so they are left out.
func (c *resourceCall) decode(ctx context.Context, fields ...valueField) ([]cty.Value, error) {
	ty, err := c.typeOf(ctx, c.rules.Type)
	if err != nil {
		return nil, err
	}
	values := make([]cty.Value, len(fields))
	for i, field := range fields {
		switch json := field.in.child(field.name).bytes("json"); {
		case field.isNull():
			values[i] = cty.NullVal(ty)
		case len(field.msgpack()) == 0:
			values[i], err = ctyjson.Unmarshal(json, ty)
		default:
			values[i], err = msgpack.Unmarshal(field.msgpack(), ty)
		}
		if err != nil {
			return nil, fmt.Errorf("%s does not fit upstream's schema", field.name)
		}
		c.name = cmp.Or(c.name, normalize.Name(values[i]))
	}
	return values, nil
}

func (c *resourceCall) encode(ctx context.Context, field valueField, value cty.Value) error {
	ty, err := c.typeOf(ctx, c.rules.Type)
	if err != nil {
		return err
	}
	data, err := msgpack.Marshal(value, ty)
	if err != nil {
		return fmt.Errorf("the rules made a %s that does not fit upstream's schema", field.name)
	}
	field.in.setMsgpack(field.name, data)
	return nil
}
