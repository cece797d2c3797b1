package record

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/value"
)

// A Learned is a value that the server added to the last write.
type Learned struct {
	At value.Path
	// Extends says that it is a declared setting to which the server added a part.
	Extends bool
}

// Learned returns the outermost places where the settings of a state or plan still hold just
// what the server added, and the configuration still omits it.
//
// A block that the server added counts only as a whole, since a block with one
// of its values left out may get other defaults than no block at all.
func (w View) Learned(settings *value.Value) []Learned {
	if w.record == nil {
		return nil
	}
	var found []Learned
	w.state.Layout.Walk(nil, settings, func(at value.Path, v *value.Value) bool {
		if v.IsEmpty() {
			return false
		}
		e, config := w.entry(at), w.config.At(at)
		declared := config.IsDeclared() && (!config.IsEmpty() || v.ZeroIsSetting())
		switch {
		case !e.Added || w.state.Layout.RoleOf(at) == value.Group:
			return true
		case e.Sent != "":
			if e.Stored == w.digest(at, v) {
				found = append(found, Learned{at, true})
			}
		case !declared && w.isAllAdded(at, v) && w.areLaterAdded(at, settings):
			found = append(found, Learned{at, false})
		}
		return false
	})
	return found
}

// areLaterAdded reports whether the server also added each block after this one
// in a list that goes by position. Where someone has appended a block to
// such a list, the ones before it are theirs too.
func (w View) areLaterAdded(at value.Path, settings *value.Value) bool {
	if at.Last().Kind != value.Index {
		return true
	}
	for i := at.Last().Index + 1; i < settings.At(at.Parent()).Len(); i++ {
		if later := at.Parent().Join(value.Step{Kind: value.Index, Index: i}); !w.isAllAdded(later, settings.At(later)) {
			return false
		}
	}
	return true
}

// isAllAdded reports whether a value has all that the server added at a path, and nothing else.
func (w View) isAllAdded(at value.Path, v *value.Value) bool {
	if w.state.Layout.IsWhole(at, v.Type()) {
		return w.entry(at).Added && w.entry(at).Stored == w.digest(at, v)
	}
	inside, prefix := map[string]Digest{at.String(): block}, at.String()
	w.state.Layout.Walk(at, v, func(at value.Path, v *value.Value) bool {
		if !v.IsEmpty() {
			inside[at.String()] = w.digest(at, v)
		}
		return true
	})
	for path, e := range w.record.Paths {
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
func (w View) WasSent(at value.Path, v *value.Value) bool {
	return w.record != nil && w.entry(at).Sent.orNothing() == w.digest(at, v)
}

// AddedOther reports whether the server filled a path with another value than this.
func (w View) AddedOther(at value.Path, v *value.Value) bool {
	e := w.entry(at)
	return e.Added && e.Stored != w.digest(at, v)
}

// AddedIn reports whether the server added something at or below a path.
func (w View) AddedIn(at value.Path) bool {
	prefix := at.String()
	for path, e := range w.entries() {
		if e.Added && isAtOrBelow(path, prefix) {
			return true
		}
	}
	return false
}

// SetByOthers reports whether the record shows that a value which the configuration
// omits comes from someone else, and not from the server.
func (w View) SetByOthers(at value.Path, v *value.Value) bool {
	if w.WasSent(at, v) {
		return w.record.LeftOutDefaults && !w.Declared(at)
	}
	hasLearned := slices.ContainsFunc(slices.Collect(maps.Values(w.entries())), func(e Entry) bool { return e.Added })
	return w.AddedOther(at, v) || hasLearned && !w.AddedIn(at)
}

// Refused reports whether the last write sent this very value and it did not
// arrive, and what was stored in its place is still live.
func (w View) Refused(at value.Path, planned, live *value.Value) bool {
	e := w.entry(at)
	if e.Stored == "" || e.Added || !w.WasSent(at, planned) || e.Sent == "" && !w.config.At(at).IsDeclared() {
		return false
	}
	return e.Stored == w.digest(at, live) || w.record.IsLastWrite(w.state)
}
