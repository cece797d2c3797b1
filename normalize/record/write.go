package record

import (
	"cmp"
	"slices"

	"runshim/normalize/value"
)

// Edits are changes to the configuration, by path. The empty Digest is a deletion.
type Edits map[string]Digest

// Declaring returns the record of an object after edits have reached it. A nil
// Record starts a new one.
func (r *Record) Declaring(o Object, edits Edits) *Record {
	out := cmp.Or(r, &Record{}).with(edits, func(path string, e Entry) Entry {
		if declared, edited := edits[path]; edited {
			e.Declared = declared
		}
		e.Tried = nil
		return e
	})
	out.Object, out.Failed = digestOfText(o.UID), false
	return out
}

// Trying returns the record after an apply of edits has failed. They may be live
// all the same, as when a revision does not start: Confirming tells.
func (r *Record) Trying(edits Edits) *Record {
	out := r.with(edits, func(path string, e Entry) Entry {
		if tried, edited := edits[path]; edited {
			e.Tried = append(slices.Clip(e.Tried), tried)
		}
		return e
	})
	out.Failed = true
	return out
}

// Confirming returns the record after a read. An edit that was tried counts as
// made if its value is live, and is otherwise forgotten, so that it is planned again.
func (r *Record) Confirming(o Object) *Record {
	var live map[string]Digest
	out := r.with(nil, func(path string, e Entry) Entry {
		for _, tried := range e.Tried {
			if live == nil {
				live = o.digests()
			}
			if tried.orNothing() == live[path].orNothing() {
				e.Declared = tried
			}
		}
		e.Tried = nil
		return e
	})
	out.Object = digestOfText(o.UID)
	return out
}

// A Write is an update or creation that succeeded.
type Write struct {
	// State is the object as the plan saw it, and Before as it was just before the write.
	State, Before Object
	Sent, After   Object
}

// Sending returns the record with what a write sent, and the generation that it left.
func (r *Record) Sending(w Write) *Record {
	state, before, sent := w.State.digests(), w.Before.digests(), w.Sent.digests()
	for path, digest := range sent {
		// The server's own value stays its own when it has to be sent back.
		if old := r.Paths[path]; old.Added && old.Sent == "" && old.Stored == digest && old.Declared == "" {
			delete(sent, path)
		}
	}
	// What someone set after the plan may outlive the write, and so counts as sent:
	// upstream fills computed attributes from the object that it is given, and the
	// server may keep a field that a request leaves out.
	for path, digest := range before {
		if sent[path] == "" && digest != state[path] && digest != r.Paths[path].Stored {
			sent[path] = digest
		}
	}
	out := r.with(sent, func(path string, e Entry) Entry { return Entry{Declared: e.Declared, Sent: sent[path]} })
	out.Generation, out.Updated, out.LeftOutDefaults = 0, "", true
	// The server may not count a write that changes nothing.
	if writes := w.After.Generation - w.Before.Generation; writes == 0 || writes == 1 {
		out.Generation, out.Updated = w.After.Generation, digestOfText(w.After.Updated)
	}
	return out
}

// Learning returns the record with what the server made of the write. Only the
// object that the write left can tell: whatever is in that one and was not sent is
// the server's doing.
func (r *Record) Learning(o Object) *Record {
	if !r.IsLastWrite(o) {
		return r
	}
	stored, values := map[string]Digest{}, map[string]*value.Value{}
	o.walk(func(path string, v *value.Value, digest Digest) { stored[path], values[path] = digest, v })
	return r.with(stored, func(path string, e Entry) Entry {
		switch e.Stored, e.Added = stored[path], false; {
		case e.Stored == e.Sent:
			e.Stored = ""
		case e.Stored == "":
			e.Stored = nothing
		case e.Sent == "":
			e.Added = e.Declared == "" || e.Declared == nothing && !values[path].ZeroIsSetting()
		default:
			e.Added = slices.ContainsFunc(withLess(values[path]), func(less *value.Value) bool { return digestOfSetting(less) == e.Sent })
		}
		return e
	})
}

// withLess returns what a whole setting may have been before the server added
// to it: a block without one of its fields, or a list without a run of entries.
func withLess(v *value.Value) []*value.Value {
	const longestRun = 8
	var out []*value.Value
	for i, part := range v.Parts() {
		if v.Type().IsObjectType() || v.IsBlocks() {
			for _, less := range append(withLess(part), nil) {
				out = append(out, v.With(value.Path{v.StepTo(i)}, less))
			}
			continue
		}
		for end := i + 1; end <= min(i+longestRun, v.Len()); end++ {
			out = append(out, v.WithParts(slices.Concat(v.Parts()[:i], v.Parts()[end:])))
		}
	}
	return out
}
