package rules

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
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

// plainMaps returns the maps of labels or annotations from which upstream removes
// every key that is not configured.
func plainMaps(c Change, kind string) []value.Path {
	var paths []value.Path
	for _, block := range c.Shape.MetadataBlocks() {
		if m := cloudrun.MapsIn(c.Next, block, kind); !m.IsSplit() {
			paths = append(paths, m.Own)
		}
	}
	return paths
}

// keepKeys keeps the claimed keys that the configuration omits.
func keepKeys(c Change, kind string, claims keyTest) []Edit {
	var edits []Edit
	for _, at := range plainMaps(c, kind) {
		for _, entry := range c.State.At(at).Parts() {
			if key := entry.Key(); entry.Exists() && claims(c.State, at, key) && omits(c, at.Key(key)) {
				edits = append(edits, c.Keep(at.Key(key)))
			}
		}
	}
	return edits
}
