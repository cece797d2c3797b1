package record

import (
	"slices"
	"strings"
	"sync"

	"runshim/normalize/model"
)

// A Memory answers the rules' questions about the last write, for one change.
// With no record, nothing is declared, edited or learned.
type Memory struct {
	record *Record
	change model.Change
	// declared returns the digests of the configuration as it is now.
	declared func() map[string]Digest
	// edits returns the paths that the user has changed since the last write.
	edits func() edits
}

type edits struct {
	paths []string
	// ours holds those whose live value is that of an apply that failed.
	ours map[string]bool
}

// Recall returns the memory of a change. The record may be nil.
func Recall(r *Record, c model.Change) Memory {
	m := Memory{change: c, declared: sync.OnceValue(func() map[string]Digest { return digests(c.Config) })}
	if r.IsOf(c.Shape, c.State) {
		m.record = r.withContainers(m.containerKeys())
	}
	m.edits = sync.OnceValue(m.findEdits)
	return m
}

// Record returns the record, or nil if the object has none.
func (m Memory) Record() *Record { return m.record }

func (m Memory) entry(at model.Path) Entry {
	if m.record == nil {
		return Entry{}
	}
	return m.record.Paths[at.String()]
}

func (m Memory) editedPaths() []string { return m.edits().paths }

func (m Memory) findEdits() edits {
	found := edits{ours: map[string]bool{}}
	if m.record == nil {
		return found
	}
	declared := m.declared()
	live := sync.OnceValue(func() map[string]Digest { return digests(m.change.Shape.Settings(m.change.Live)) })
	for path, e := range m.record.Paths {
		if len(e.Tried) > 0 {
			now := live()[path].orNothing()
			found.ours[path] = slices.Contains(e.Tried, now) && now != declared[path].orNothing()
		}
		if e.Declared != declared[path] || found.ours[path] {
			found.paths = append(found.paths, path)
		}
	}
	for path := range declared {
		if _, known := m.record.Paths[path]; !known {
			found.paths = append(found.paths, path)
		}
	}
	slices.Sort(found.paths)
	return found
}

// setting returns the path that the record has for a path inside a variable.
func setting(at model.Path) model.Path {
	for i := range at {
		if at[:i+1].IsVariable() {
			return at[:i+1]
		}
	}
	return at
}

// Declared reports whether the configuration of the last write declared a path.
func (m Memory) Declared(at model.Path) bool {
	return m.record != nil && (m.entry(setting(at)).Declared != "" || m.edits().ours[setting(at).String()])
}

// Deleted reports whether the user has deleted a path from the configuration
// since the last write.
func (m Memory) Deleted(at model.Path) bool {
	return m.Declared(at) && m.Edited(at) && !model.IsDeclared(m.change.Config.At(at))
}

// Edited reports whether the user has added, changed or deleted anything at or
// below a path since the last write. A value that is known only at apply counts.
func (m Memory) Edited(at model.Path) bool {
	paths := m.editedPaths()
	if len(paths) == 0 {
		return false
	}
	path := setting(at).String()
	first, _ := slices.BinarySearch(paths, path)
	for _, edited := range paths[first:] {
		rest, below := strings.CutPrefix(edited, path)
		if !below {
			break
		}
		if rest == "" || rest[0] == '.' || rest[0] == '[' {
			return true
		}
	}
	return false
}

// Outdated reports whether the record would mislead about a path that matters: it
// is there now, or was deleted, and the record does not say what the user wrote.
// Matters is asked about each path that the configuration or the object has.
func (m Memory) Outdated(matters func(at model.Path) bool) bool {
	if m.record == nil {
		return true
	}
	outdated, paths := false, m.editedPaths()
	seen := map[string]bool{}
	visit := func(at model.Path, _ *model.Value) bool {
		path := at.String()
		_, edited := slices.BinarySearch(paths, path)
		seen[path] = true
		outdated = outdated || (edited || len(m.record.Paths[path].Tried) > 0) && matters(at)
		return !outdated
	}
	if len(paths) == 0 && len(m.edits().ours) == 0 {
		return false
	}
	m.change.Config.Walk(nil, visit)
	m.change.Shape.Settings(m.change.Live).Walk(nil, visit)
	// What is gone from both has no path to ask about, and others may set it again.
	return outdated || slices.ContainsFunc(paths, func(path string) bool { return !seen[path] })
}
