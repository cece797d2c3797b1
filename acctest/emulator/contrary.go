package emulator

import (
	"github.com/tidwall/gjson"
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

// nextStamp returns the stamp that an object gets from a write of a body.
func (w write) nextStamp(body []byte) stamp {
	before := w.previous.stamp
	counted := stamp{before.generation + 1, before.writes + 1}
	if before.writes == 0 || !w.UncountedNoOps && !w.UncountedWrites {
		return counted
	}
	// With the old stamp, the result differs from the old object only by what the body changes.
	w.stamp = before
	after, _, err := w.admit(body)
	switch {
	case err != nil:
	case canonical(string(after)) == canonical(string(w.previous.json)):
		if w.UncountedNoOps {
			return before
		}
	case w.UncountedWrites && w.withoutDescription(after) == w.withoutDescription(w.previous.json):
		return stamp{before.generation, counted.writes}
	}
	return counted
}

func (w write) withoutDescription(object []byte) string {
	d := &draft{json: object}
	d.setRaw("description", "")
	d.setRaw("metadata."+annotation("description"), "")
	return canonical(string(d.json))
}
