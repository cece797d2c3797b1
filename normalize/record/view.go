package record

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"runshim/normalize/value"
)

// A View answers questions about the last write. It compares the record with the
// configuration and the state as they are now.
// With no record, nothing is declared, edited or learned.
type View struct {
	record *Record
	config *value.Value
	state  Object
	// edits and edited, which holds their paths in order, are worked out on first use.
	edits  func() Edits
	edited func() []string
}

// ViewOf returns the view of a record, which may be nil.
func ViewOf(r *Record, config *value.Value, state Object) View {
	w := View{record: r, config: config, state: state}
	w.edits = sync.OnceValue(w.findEdits)
	w.edited = sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(w.edits())) })
	return w
}

// Record returns the record, or nil if the object has none.
func (w View) Record() *Record { return w.record }

func (w View) entries() map[string]Entry {
	if w.record == nil {
		return nil
	}
	return w.record.Paths
}

func (w View) entry(at value.Path) Entry { return w.entries()[at.String()] }

func (w View) digest(at value.Path, v *value.Value) Digest { return digestAt(w.state.Layout, at, v) }

func (w View) findEdits() Edits {
	edits := Edits{}
	w.state.Layout.Walk(nil, w.config, func(at value.Path, v *value.Value) bool {
		edits[at.String()] = w.digest(at, v)
		return true
	})
	for path, e := range w.entries() {
		if now := edits[path]; now == e.Declared {
			delete(edits, path)
		} else {
			edits[path] = now
		}
	}
	return edits
}

// Edits returns how the configuration differs from the record's. With no record,
// that is all of it.
func (w View) Edits() Edits { return maps.Clone(w.edits()) }

// EditedPaths returns the paths of the Edits that the configuration, the state or one
// of the other objects has.
func (w View) EditedPaths(others ...*value.Value) []value.Path {
	var paths []value.Path
	left := w.Edits()
	for _, resource := range append([]*value.Value{w.config, w.state.Settings}, others...) {
		w.state.Layout.Walk(nil, resource, func(at value.Path, _ *value.Value) bool {
			if _, edited := left[at.String()]; edited {
				paths = append(paths, at)
				delete(left, at.String())
			}
			return len(left) > 0
		})
	}
	return paths
}

// Gone returns the keys of the other Edits: settings that the user has deleted, and that the state lacks too.
func (w View) Gone() []string {
	gone := w.Edits()
	for _, at := range w.EditedPaths() {
		delete(gone, at.String())
	}
	return slices.Sorted(maps.Keys(gone))
}

// setting returns the path of the whole setting that a path is inside, or else the path.
func (w View) setting(at value.Path) value.Path {
	ty := w.config.Type()
	for i, step := range at {
		var ok bool
		if ty, ok = step.TypeIn(ty); !ok || w.state.Layout.IsWhole(at[:i+1], ty) {
			return at[:i+1]
		}
	}
	return at
}

// Declared reports whether the record's configuration declared a path.
func (w View) Declared(at value.Path) bool { return w.entry(w.setting(at)).Declared != "" }

// DeclaredAs reports whether it declared this very value there.
func (w View) DeclaredAs(at value.Path, v *value.Value) bool {
	return w.entry(at).Declared == w.digest(at, v)
}

// Wrote reports whether a value is just what Terraform last wrote at a path, with
// whatever the server made of it.
func (w View) Wrote(at value.Path, v *value.Value) bool {
	wrote := w.record != nil && !v.IsEmpty()
	check := func(at value.Path, v *value.Value) bool {
		e, digest := w.entry(at), w.digest(at, v)
		isStored := e.Stored == digest && (e.Added || e.Sent == e.Declared)
		wrote = wrote && (digest == nothing || digest == e.Declared || isStored)
		return wrote
	}
	if v.IsBlocks() || v.Type().IsMapType() || check(at, v) && !w.state.Layout.IsWhole(at, v.Type()) {
		w.state.Layout.Walk(at, v, check)
	}
	return wrote
}

// DeletedSince reports whether the user has since deleted a path from the configuration.
func (w View) DeletedSince(at value.Path) bool {
	return w.Declared(at) && w.EditedSince(at) && !w.config.At(at).IsDeclared()
}

// AnyEditSince reports whether the user has since edited the configuration at all.
func (w View) AnyEditSince() bool { return w.record != nil && len(w.edits()) > 0 }

// EditedSince reports whether the user has since added, changed or deleted anything at
// or below a path. A value that is known only at apply counts.
func (w View) EditedSince(at value.Path) bool {
	if !w.AnyEditSince() {
		return false
	}
	path, paths := w.setting(at).String(), w.edited()
	first, _ := slices.BinarySearch(paths, path)
	for _, edited := range paths[first:] {
		if !strings.HasPrefix(edited, path) {
			break
		}
		if isAtOrBelow(edited, path) {
			return true
		}
	}
	return false
}

// isAtOrBelow compares two paths in the form of value.Path.String.
func isAtOrBelow(path, above string) bool {
	rest, found := strings.CutPrefix(path, above)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
