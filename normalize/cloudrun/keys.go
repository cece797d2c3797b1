package cloudrun

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/value"
)

// A keyTest says whether a rule claims a key of the map at a path in a state.
type keyTest func(state *value.Value, at value.Path, key string) bool

// A keyTable lists keys: with any value where the table's is empty, otherwise
// with that value alone.
type keyTable map[string]string

// Has is the keyTest that claims the table's keys.
func (t keyTable) Has(state *value.Value, at value.Path, key string) bool {
	want, listed := t[key]
	return listed && (want == "" || want == state.At(at).Get(key).Text())
}

func (t keyTable) keys() []string { return slices.Sorted(maps.Keys(t)) }

// markdown lists the keys for a rule's Doc.
func (t keyTable) markdown() string {
	var out []string
	for _, key := range t.keys() {
		if t[key] != "" {
			key += " = " + t[key]
		}
		out = append(out, "`"+key+"`")
	}
	return strings.Join(out, ", ")
}

// resourceKeys returns the maps of labels or annotations on the resource itself.
func (c Change) resourceKeys(kind string) keyMaps {
	return mapsIn(c.Next, c.Shape.Metadata, kind)
}

// plainMaps returns the maps of labels or annotations from which upstream removes
// every key that is not configured.
func (c Change) plainMaps(kind string) []value.Path {
	var paths []value.Path
	for _, block := range c.Shape.metadataBlocks() {
		if m := mapsIn(c.Next, block, kind); !m.IsSplit() {
			paths = append(paths, m.Own)
		}
	}
	return paths
}

// keepKeys keeps the claimed keys that the configuration omits.
func (c Change) keepKeys(kind string, claims keyTest) []Edit {
	var edits []Edit
	for _, at := range c.plainMaps(kind) {
		for _, key := range c.claimedKeys(at, claims) {
			edits = append(edits, c.keep(at.Key(key)))
		}
	}
	return edits
}

// claimedKeys returns the omitted keys of a map that are claimed now or were when
// the plan was made.
func (c Change) claimedKeys(at value.Path, claims keyTest) []string {
	return slices.DeleteFunc(value.KeysOf(c.State.At(at), c.Live.At(at)), func(key string) bool {
		claimed := func(state *value.Value) bool { return state.At(at).Get(key).Exists() && claims(state, at, key) }
		return !claimed(c.Live) && !claimed(c.State) || !c.omits(at.Key(key))
	})
}

// keepSetting keeps the live value at a path of the shape's Settings, where one
// path stands for a label or annotation in each of its maps.
func (c Change) keepSetting(at value.Path) []Edit {
	return c.inEachMap(at, c.keep)
}

// putSetting is keepSetting with a given value.
func (c Change) putSetting(at value.Path, v *value.Value) []Edit {
	return c.inEachMap(at, func(at value.Path) Edit { return put(at, v) })
}

// postponeSetting is postpone for a path of the shape's Settings.
func (c Change) postponeSetting(at value.Path) []Edit { return c.inEachMap(at, c.postponeValue) }

func (c Change) inEachMap(at value.Path, edit func(value.Path) Edit) []Edit {
	m, split := splitMapsOf(c.Next, at)
	if !split {
		return []Edit{edit(at)}
	}
	var edits []Edit
	for _, in := range m.Paths() {
		edits = append(edits, edit(in.Key(at.Last().Name)))
	}
	return edits
}
