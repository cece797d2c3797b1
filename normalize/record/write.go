package record

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/model"
	"runshim/normalize/owner"
)

// Declaring returns the record of an apply that succeeded: the configuration and
// the lists are this one's. What was learned from an earlier write stays.
func (m Memory) Declaring(object *model.Value, blocks []owner.Block) *Record {
	out := &Record{Paths: map[string]Entry{}}
	if m.record != nil {
		out = m.record.edited(func(_ string, e *Entry) { e.Declared, e.Tried = "", nil })
	}
	out.Object, out.Failed, out.Lists = digestOfText(m.change.Shape.UID(object)), false, nil
	out.Containers = m.containerKeys()
	for path, digest := range m.declared() {
		out.update(path, func(e *Entry) { e.Declared = digest })
	}
	return out.WithLists(blocks)
}

// containerKeys returns the key of each container that was sent or declared.
func (m Memory) containerKeys() []string {
	keys := m.change.Shape.ContainerKeys(m.change.Next)
	for _, key := range m.change.Shape.ContainerKeys(m.change.Config) {
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Failing returns the record of an apply that failed. It is the old one, with a
// note of each edit that was tried: a revision that does not start fails the
// apply and is live all the same, and undoing the edit must then undo that.
func (m Memory) Failing() *Record {
	if m.record == nil {
		return nil
	}
	out, declared := m.record.edited(func(string, *Entry) {}), m.declared()
	out.Failed = true
	for _, key := range m.containerKeys() {
		if !slices.Contains(out.Containers, key) {
			out.Containers = append(slices.Clip(out.Containers), key)
		}
	}
	for _, path := range m.editedPaths() {
		out.update(path, func(e *Entry) {
			if tried := declared[path].orNothing(); !slices.Contains(e.Tried, tried) {
				e.Tried = append(slices.Clip(e.Tried), tried)
			}
		})
	}
	return out
}

// Sending returns the record with what a write sent and the generation that it
// made. The change's Next is what was sent, and before is the object that it met.
func (r *Record) Sending(c model.Change, before *model.Value, generation int64) *Record {
	out := r.edited(func(_ string, e *Entry) { e.Sent, e.Stored, e.Added = "", "", false })
	out.Generation = generation
	settingDigests(c.Shape, c.Next, func(at model.Path, _ *model.Value, digest Digest) {
		path := at.String()
		// The server's own value stays its own when it has to be sent back.
		if old := r.Paths[path]; old.Added && old.Sent == "" && old.Stored == digest && old.Declared == "" {
			return
		}
		out.update(path, func(e *Entry) { e.Sent = digest })
	})
	// What someone set after the plan may outlive the write, and so counts as sent:
	// upstream fills computed attributes from the object that it is given, and the
	// server may keep a field that a request leaves out.
	state := c.Shape.Settings(c.State)
	settingDigests(c.Shape, before, func(at model.Path, _ *model.Value, digest Digest) {
		if path := at.String(); out.Paths[path].Sent == "" && digest != digestAt(at, state.At(at)) && digest != r.Paths[path].Stored {
			out.update(path, func(e *Entry) { e.Sent = digest })
		}
	})
	return out
}

// Learning returns the record with what the server made of the write. Only an
// object of the write's own generation can tell: whatever is in that one and was
// not sent is the server's doing.
func (r *Record) Learning(shape *model.Shape, object *model.Value) *Record {
	if r.Generation == 0 || r.Generation != shape.Generation(object) || !r.IsOf(shape, object) {
		return r
	}
	out := r.edited(func(_ string, e *Entry) {
		if e.Stored, e.Added = "", false; e.Sent != "" {
			e.Stored = nothing
		}
	})
	settingDigests(shape, shape.WithContainerKeys(object, r.Containers), func(at model.Path, v *model.Value, digest Digest) {
		out.update(at.String(), func(e *Entry) {
			switch e.Stored = digest; e.Sent {
			case digest:
				e.Stored = ""
			case "":
				e.Added = e.Declared == "" || e.Declared == nothing && !zeroIsSetting(v)
			default:
				e.Added = slices.ContainsFunc(withLess(v), func(less *model.Value) bool { return digestAt(at, less) == e.Sent })
			}
		})
	})
	return out
}

// zeroIsSetting reports whether a value's zero says something when it is written
// out. False and 0 do. An empty text or list is how a module leaves a field unset.
func zeroIsSetting(v *model.Value) bool { return v.Type() == cty.Bool || v.Type() == cty.Number }

// withLess returns what a whole setting may have been before the server added
// to it: a variable without one of its fields, or a list without a run of entries.
func withLess(v *model.Value) []*model.Value {
	const longestRun = 8
	var out []*model.Value
	for i, part := range v.Parts() {
		if v.Type().IsObjectType() || v.IsBlocks() {
			at := model.Path{v.StepTo(i)}
			for _, less := range append(withLess(part), nil) {
				out = append(out, v.With(at, less, nil))
			}
			continue
		}
		for end := i + 1; end <= min(i+longestRun, v.Len()); end++ {
			out = append(out, v.WithParts(slices.Concat(v.Parts()[:i], v.Parts()[end:])))
		}
	}
	return out
}
