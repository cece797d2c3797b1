package shim

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"runshim/normalize"
	"runshim/normalize/explain"
	"runshim/normalize/value"
)

// A resourceCall is a Plan, Read or Apply of a Cloud Run resource.
type resourceCall struct {
	*server
	name    string
	request message
	rules   normalize.Resource
	codec   codec
}

// typeOf returns the resource type of a request, without decoding its values.
func typeOf(call string, request frame) string {
	return string(last(newRequest(call).scan(request, "type_name")))
}

func isCloudRun(resourceType string) bool { return slices.Contains(normalize.Types(), resourceType) }

// onCloudRun hands a call to the handler if the rules may apply to it, and
// otherwise forwards it.
func (s *server) onCloudRun(ctx context.Context, call string, request frame, handler func(*resourceCall) (frame, error)) (frame, error) {
	typeName := typeOf(call, request)
	if !isCloudRun(typeName) {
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
	codec := s.codecOf(ctx, typeName)
	rules := normalize.Resource{
		Type: typeName, Lists: file.Lists, Disabled: file.Disabled, HasBlock: file.HasBlock,
		TrustedImages: file.TrustedImages, Outputs: codec.outputs, Pinned: codec.pinned,
	}
	return handler(&resourceCall{server: s, name: call, request: decoded, rules: rules, codec: codec})
}

// unreadable returns the outcome of a Plan or Apply whose values cannot be decoded or encoded.
func (c *resourceCall) unreadable(cause error) normalize.Outcome {
	if (valueField{c.request, "prior_state"}).isNull() {
		return normalize.Outcome{Doubt: cause}
	}
	return c.rules.OnUnreadable(decodeWithoutSchema(valueField{c.request, "config"}), cause)
}

// answerFields name the resource's value and its private data in a reply.
type answerFields struct{ value, private fieldName }

// edit puts an outcome into a reply, and reports whether that altered it.
func (c *resourceCall) edit(reply message, fields answerFields, out normalize.Outcome) (bool, error) {
	if out.Value != nil {
		if err := c.codec.encode(valueField{reply, fields.value}, out.Value); err != nil {
			return false, err
		}
	}
	newPrivate := out.Private != nil && !bytes.Equal(out.Private, reply.bytes(fields.private))
	if newPrivate {
		reply.setBytes(fields.private, out.Private)
	}
	for _, at := range out.Replace {
		setPath(reply.add("requires_replace"), at)
	}
	for _, w := range out.Warnings {
		addNotice(reply, severityWarning, w)
	}
	if out.Stop != nil {
		addNotice(reply, severityError, *out.Stop)
	}
	return out.Value != nil || newPrivate || len(out.Warnings) > 0 || out.Stop != nil, nil
}

// answer returns upstream's reply with an outcome in it. Where the outcome alters
// nothing, that is upstream's own bytes.
func (c *resourceCall) answer(upstream frame, reply message, fields answerFields, out normalize.Outcome) (frame, error) {
	altered, err := c.edit(reply, fields, out)
	if err != nil {
		out = normalize.Outcome{Doubt: err}
		if c.name == planChange {
			out = c.unreadable(err)
		}
		altered, _ = c.edit(reply, fields, out)
	}
	if out.Doubt != nil {
		c.log.Warn("runshim passes upstream's answer unchanged", "type", c.rules.Type, "reason", out.Doubt.Error())
	}
	if len(out.Hits) > 0 {
		_, detail := explain.Warning("", out.Hits)
		c.log.Debug("runshim edits upstream's answer", "call", c.name, "type", c.rules.Type, "edits", strings.ReplaceAll(detail, "\n", "; "))
	}
	if !altered && upstream != nil {
		return upstream, nil
	}
	return reply.encode()
}

// addNotice adds a diagnostic. Terraform prints the line of the attribute that it names.
func addNotice(reply message, level severity, n normalize.Notice) {
	diagnostic := reply.addDiagnostic(level, n.Summary, n.Detail)
	if n.At != nil {
		setPath(diagnostic.mutable("attribute"), n.At)
	}
}

// setPath fills an attribute path. The given one has no keys.
func setPath(path message, at value.Path) {
	for _, step := range at {
		if step.Kind == value.Attr {
			path.add("steps").setText("attribute_name", step.Name)
		} else {
			path.add("steps").setNumber("element_key_int", step.Index)
		}
	}
}
