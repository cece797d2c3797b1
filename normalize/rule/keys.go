package rule

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/model"
)

// A KeyTest says whether a rule claims a key of the map at a path in a state.
type KeyTest func(state *model.Value, at model.Path, key string) bool

// A KeyTable lists keys: with any value where the table's is empty, otherwise
// with that value alone.
type KeyTable map[string]string

// Has is the KeyTest that claims the table's keys.
func (t KeyTable) Has(state *model.Value, at model.Path, key string) bool {
	want, listed := t[key]
	return listed && (want == "" || want == state.At(at).Get(key).Text())
}

// Markdown lists the keys for a rule's Doc.
func (t KeyTable) Markdown() string {
	var out []string
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if t[key] != "" {
			key += " = " + t[key]
		}
		out = append(out, "`"+key+"`")
	}
	return strings.Join(out, ", ")
}

// ResourceKeys returns the maps of labels or annotations on the resource itself.
func (c Change) ResourceKeys(kind string) model.KeyMaps {
	return c.Next.KeyMaps(c.Shape.Metadata, kind)
}

// PlainMaps returns the maps of labels or annotations from which upstream removes
// every key that is not configured.
func (c Change) PlainMaps(kind string) []model.Path {
	var paths []model.Path
	for _, block := range c.Shape.MetadataBlocks() {
		if m := c.Next.KeyMaps(block, kind); !m.IsSplit() {
			paths = append(paths, m.Own)
		}
	}
	return paths
}

// KeepKeys keeps the claimed keys that the configuration omits.
func (c Change) KeepKeys(kind string, claims KeyTest) []Edit {
	var edits []Edit
	for _, at := range c.PlainMaps(kind) {
		for _, key := range c.ClaimedKeys(at, claims) {
			edits = append(edits, c.Keep(at.Key(key)))
		}
	}
	return edits
}

// ClaimedKeys returns the omitted keys of a map that are claimed now or were when
// the plan was made.
func (c Change) ClaimedKeys(at model.Path, claims KeyTest) []string {
	return slices.DeleteFunc(KeysOf(c.State.At(at), c.Live.At(at)), func(key string) bool {
		claimed := func(state *model.Value) bool { return state.At(at).Get(key).Exists() && claims(state, at, key) }
		return !claimed(c.Live) && !claimed(c.State) || !c.Omits(at.Key(key))
	})
}

// KeysOf returns, sorted, the keys that any of the maps has.
func KeysOf(values ...*model.Value) []string {
	var keys []string
	for _, m := range values {
		for _, entry := range m.Parts() {
			keys = append(keys, entry.Key())
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// KeepSetting keeps the live value at a path of the shape's Settings, where one
// path stands for a label or annotation in each of its maps.
func (c Change) KeepSetting(at model.Path) []Edit {
	return c.inEachMap(at, c.Keep)
}

// PutSetting is KeepSetting with a given value.
func (c Change) PutSetting(at model.Path, value *model.Value) []Edit {
	return c.inEachMap(at, func(at model.Path) Edit { return Put(at, value) })
}

// PostponeSetting is Postpone for a path of the shape's Settings.
func (c Change) PostponeSetting(at model.Path) []Edit { return c.inEachMap(at, c.PostponeValue) }

func (c Change) inEachMap(at model.Path, edit func(model.Path) Edit) []Edit {
	m, ok := c.Next.MapsOfKey(at)
	if !ok || !m.IsSplit() {
		return []Edit{edit(at)}
	}
	var edits []Edit
	for _, in := range m.Paths() {
		edits = append(edits, edit(in.Key(at.Last().Name)))
	}
	return edits
}
