package record

import (
	"slices"
	"strings"

	"runshim/normalize/model"
)

// A Learned is a value that the server added to the last write.
type Learned struct {
	At model.Path
	// Extends says that it is a declared variable or list to which the server added a part.
	Extends bool
}

// Learned returns the outermost places where a state or plan still holds just
// what the server added, and the configuration still omits it.
//
// A block that the server added counts only as a whole, since a block with one
// of its values left out may get other defaults than no block at all.
func (m Memory) Learned(resource *model.Value) []Learned {
	if m.record == nil {
		return nil
	}
	var found []Learned
	settings := m.change.Shape.Settings(resource)
	settings.Walk(nil, func(at model.Path, v *model.Value) bool {
		if v.IsEmpty() {
			return false
		}
		e, config := m.entry(at), m.change.Config.At(at)
		declared := model.IsDeclared(config) && (!config.IsEmpty() || zeroIsSetting(v))
		switch {
		case !e.Added || at.IsGroup():
			return true
		case e.Sent != "":
			if e.Stored == digestAt(at, v) {
				found = append(found, Learned{at, true})
			}
		case !declared && m.isAllAdded(at, v) && m.areLaterAdded(at, settings):
			found = append(found, Learned{at, false})
		}
		return false
	})
	return found
}

// areLaterAdded reports whether the server also added each block after this one
// in a list that goes by position. Where someone has appended a share of the
// traffic, the shares before it are theirs too.
func (m Memory) areLaterAdded(at model.Path, settings *model.Value) bool {
	if at.Last().Kind != model.Index {
		return true
	}
	for i := at.Last().Index + 1; i < settings.At(at.Parent()).Len(); i++ {
		if later := at.Parent().Join(model.Step{Kind: model.Index, Index: i}); !m.isAllAdded(later, settings.At(later)) {
			return false
		}
	}
	return true
}

// isAllAdded reports whether a value has all that the server added at a path, and nothing else.
func (m Memory) isAllAdded(at model.Path, v *model.Value) bool {
	if model.IsWhole(at, v) {
		return m.entry(at).Added && m.entry(at).Stored == digestAt(at, v)
	}
	inside, prefix := map[string]Digest{at.String(): block}, at.String()
	v.Walk(at, func(at model.Path, v *model.Value) bool {
		if !v.IsEmpty() {
			inside[at.String()] = digestAt(at, v)
		}
		return true
	})
	for path, e := range m.record.Paths {
		if e.Added && (path == prefix || strings.HasPrefix(path, prefix+".")) {
			if inside[path] != e.Stored {
				return false
			}
			delete(inside, path)
		}
	}
	return len(inside) == 0
}

// WasSent reports whether the last write sent this value at a path.
func (m Memory) WasSent(at model.Path, v *model.Value) bool {
	return m.record != nil && m.entry(at).Sent.orNothing() == digestAt(at, v)
}

// AddedOther reports whether the server filled a path with another value than this.
func (m Memory) AddedOther(at model.Path, v *model.Value) bool {
	e := m.entry(at)
	return e.Added && e.Stored != digestAt(at, v)
}

// AddedInContainers returns the names of the containers' attributes in which the server added something.
func (m Memory) AddedInContainers() []string {
	if m.record == nil {
		return nil
	}
	var names []string
	for path, e := range m.record.Paths {
		_, inContainer, _ := strings.Cut(path, "containers[")
		_, attr, _ := strings.Cut(inContainer, "].")
		if name := strings.FieldsFunc(attr, func(r rune) bool { return r == '.' || r == '[' }); e.Added && len(name) > 0 {
			names = append(names, name[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Refused reports whether the server dropped or rewrote this very value when the
// last write sent it, and what it made of it is still live.
func (m Memory) Refused(at model.Path, planned, live *model.Value) bool {
	e := m.entry(at)
	if e.Stored == "" || e.Added || !m.WasSent(at, planned) || e.Sent == "" && !model.IsDeclared(m.change.Config.At(at)) {
		return false
	}
	return e.Stored == digestAt(at, live) || m.record.Generation == m.change.Shape.Generation(m.change.Live)
}
