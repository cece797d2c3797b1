package emulator

import (
	"cmp"

	"cloud.google.com/go/run/apiv2/runpb"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// keepOmitted returns an update's body with the stored value of each field that it
// omits. As under an update mask, a list or a map that was sent replaces the stored
// one whole. The revision's name is not kept, since it serves one template only.
func keepOmitted(kind Kind, body, stored []byte) []byte {
	d := &draft{json: body}
	var keep func(prefix string, message gjson.Result)
	keep = func(prefix string, message gjson.Result) {
		for name, value := range message.ForEach {
			path := prefix + gjson.Escape(name.Str)
			switch {
			case path == shapes[kind].revision:
			case d.get(path).Type == gjson.Null:
				d.setRaw(path, value.Raw)
			case value.IsObject() && name.Str != "labels" && name.Str != "annotations":
				keep(path+".", value)
			}
		}
	}
	keep("", gjson.ParseBytes(stored))
	if d.err != nil {
		return body // It is malformed, and will be refused.
	}
	return d.json
}

// refuseSentBack refuses an update that holds an output-only field or a future one.
func refuseSentBack(kind Kind, body []byte) error {
	paths := []string{"status"}
	messages := map[Kind]proto.Message{Service: &runpb.Service{}, Job: &runpb.Job{}, WorkerPool: &runpb.WorkerPool{}}
	if kind.isV2() {
		paths = each(outputOnlyFields(messages[kind]), protoreflect.FieldDescriptor.JSONName)
	}
	paths = append(each(futureFields(body), func(field futureField) string { return field.sentAt }), paths...)
	for _, path := range paths {
		if gjson.GetBytes(body, path).Exists() {
			return invalid("The request holds a field that cannot be set.")
		}
	}
	return nil
}

// nextStamp returns the stamp that an object gets when an account writes a body.
func (w write) nextStamp(account string, body []byte) stamp {
	before := w.previous.stamp
	next := stamp{before.writes + 1, before.generation + 1, before.etags + 1, cmp.Or(before.creator, account), account}
	if before.writes == 0 || !w.UncountedNoOps && !w.UncountedWrites && !w.UnmovedEtag {
		return next
	}
	// With the old stamp, the result differs from the old object only by what the body changes.
	w.stamp = before
	after := w.previous
	var err error
	if after.json, _, err = w.admit(body); err != nil {
		return next
	}
	if after, err = after.withStatus(); err != nil {
		return next
	}
	unchanged := canonical(string(after.json)) == canonical(string(w.previous.json))
	if w.UncountedNoOps && unchanged {
		return before
	}
	if w.UncountedWrites && !unchanged && w.withoutDescription(after.json) == w.withoutDescription(w.previous.json) {
		next.generation = before.generation
	}
	if w.UnmovedEtag && templateOf(w.ref.Kind, after.json) == templateOf(w.ref.Kind, w.previous.json) {
		next.etags = before.etags
	}
	return next
}

func (w write) withoutDescription(object []byte) string {
	d := &draft{json: object}
	d.setRaw("description", "")
	d.setRaw("metadata."+annotation("description"), "")
	return canonical(string(d.json))
}
