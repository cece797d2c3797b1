package shim

import (
	"errors"
	"iter"
	"strings"

	// This registers the messages of protocol 5, whose Go types are internal.
	_ "github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// A message is a protocol 5 message, with fields by name. Fields newer than
// runshim survive decoding and encoding. All reflection is in this file.
type message struct{ m protoreflect.Message }

type fieldName = protoreflect.Name

func method(call string) protoreflect.MethodDescriptor {
	provider, err := protoregistry.GlobalFiles.FindDescriptorByName("tfplugin5.Provider")
	if err != nil {
		panic(err)
	}
	return provider.(protoreflect.ServiceDescriptor).Methods().ByName(protoreflect.Name(call))
}

func newMessage(name protoreflect.FullName) message {
	ty, err := protoregistry.GlobalTypes.FindMessageByName(name)
	if err != nil {
		panic(err)
	}
	return message{ty.New()}
}

func newRequest(call string) message { return newMessage(method(call).Input().FullName()) }
func newReply(call string) message   { return newMessage(method(call).Output().FullName()) }

func (m message) decode(f frame) (message, error) { return m, proto.Unmarshal(f, m.m.Interface()) }
func (m message) encode() (frame, error)          { return proto.Marshal(m.m.Interface()) }

func (m message) field(name fieldName) protoreflect.FieldDescriptor {
	return m.m.Descriptor().Fields().ByName(name)
}

func (m message) has(name fieldName) bool      { return m.m.Has(m.field(name)) }
func (m message) text(name fieldName) string   { return m.m.Get(m.field(name)).String() }
func (m message) bytes(name fieldName) []byte  { return m.m.Get(m.field(name)).Bytes() }
func (m message) flag(name fieldName) bool     { return m.m.Get(m.field(name)).Bool() }
func (m message) number(name fieldName) int64  { return m.m.Get(m.field(name)).Int() }
func (m message) child(name fieldName) message { return message{m.m.Get(m.field(name)).Message()} }

// enum returns the name of an enum field's value.
func (m message) enum(name fieldName) string {
	field := m.field(name)
	if value := field.Enum().Values().ByNumber(m.m.Get(field).Enum()); value != nil {
		return string(value.Name())
	}
	return ""
}

func (m message) children(name fieldName) []message {
	list := m.m.Get(m.field(name)).List()
	out := make([]message, list.Len())
	for i := range out {
		out[i] = message{list.Get(i).Message()}
	}
	return out
}

// take copies a field of another message, if it is set there.
func (m message) take(name fieldName, from message, fromName fieldName) {
	if from.has(fromName) {
		m.m.Set(m.field(name), from.m.Get(from.field(fromName)))
	}
}

func (m message) setFlag(name fieldName) { m.m.Set(m.field(name), protoreflect.ValueOfBool(true)) }

func (m message) setBytes(name fieldName, data []byte) {
	m.m.Set(m.field(name), protoreflect.ValueOfBytes(data))
}

func (m message) setText(name fieldName, text string) {
	m.m.Set(m.field(name), protoreflect.ValueOfString(strings.ToValidUTF8(text, "?")))
}

func (m message) setNumber(name fieldName, n int) {
	m.m.Set(m.field(name), protoreflect.ValueOfInt64(int64(n)))
}

// An enumValue is the name of one of an enum's values.
type enumValue = protoreflect.Name

func (m message) setEnum(name fieldName, value enumValue) {
	m.m.Set(m.field(name), protoreflect.ValueOfEnum(m.field(name).Enum().Values().ByName(value).Number()))
}

func (m message) clear(name fieldName) { m.m.Clear(m.field(name)) }

// mutable returns a child to edit, and makes it if it is not set.
func (m message) mutable(name fieldName) message {
	return message{m.m.Mutable(m.field(name)).Message()}
}

// add appends a message to a list, and returns it.
func (m message) add(list fieldName) message {
	return message{m.m.Mutable(m.field(list)).List().AppendMutable().Message()}
}

// setMsgpack replaces the content of a DynamicValue field.
func (m message) setMsgpack(name fieldName, data []byte) {
	value := m.mutable(name)
	value.clear("json")
	value.setBytes("msgpack", data)
}

// A severity is the name of a diagnostic's.
type severity = enumValue

const (
	severityError   severity = "ERROR"
	severityWarning severity = "WARNING"
)

func (m message) addDiagnostic(level severity, summary, detail string) message {
	d := m.add("diagnostics")
	d.setEnum("severity", level)
	d.setText("summary", summary)
	d.setText("detail", detail)
	return d
}

// err returns the message's error diagnostics.
func (m message) err() error {
	var errs []error
	for _, d := range m.children("diagnostics") {
		if d.enum("severity") == string(severityError) {
			errs = append(errs, errors.New(strings.TrimSpace(d.text("summary")+"\n"+d.text("detail"))))
		}
	}
	return errors.Join(errs...)
}

// failure returns a reply that holds nothing but an error, if the call's reply
// has diagnostics.
func failure(call, summary, detail string) (frame, bool) {
	if method(call) == nil {
		return nil, false
	}
	reply := newReply(call)
	if reply.field("diagnostics") == nil {
		return nil, false
	}
	reply.addDiagnostic(severityError, summary, detail)
	f, err := reply.encode()
	return f, err == nil
}

// scan yields each occurrence of a string, bytes or message field in an encoded
// message of m's type, and decodes nothing else: a schema has megabytes, of
// which runshim needs a few resources.
func (m message) scan(f frame, name fieldName) iter.Seq[frame] {
	return scanField(f, m.field(name).Number())
}

// scanMap is scan for a map field with string keys.
func (m message) scanMap(f frame, name fieldName) iter.Seq2[string, frame] {
	field := m.field(name)
	return func(yield func(string, frame) bool) {
		for entry := range m.scan(f, name) {
			if !yield(string(last(scanField(entry, field.MapKey().Number()))), last(scanField(entry, field.MapValue().Number()))) {
				return
			}
		}
	}
}

func scanField(f frame, want protowire.Number) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		for rest := f; len(rest) > 0; {
			number, ty, size := protowire.ConsumeField(rest)
			if size < 0 {
				return
			}
			if number == want && ty == protowire.BytesType {
				_, _, tagSize := protowire.ConsumeTag(rest)
				if value, _ := protowire.ConsumeBytes(rest[tagSize:]); !yield(value) {
					return
				}
			}
			rest = rest[size:]
		}
	}
}

// last returns the occurrence that counts, or nil.
func last(frames iter.Seq[frame]) frame {
	var out frame
	for out = range frames {
		continue
	}
	return out
}
