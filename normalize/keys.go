package normalize

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A keyKind is "labels" or "annotations".
type keyKind string

const (
	labels      keyKind = "labels"
	annotations keyKind = "annotations"
)

// keyMaps are the maps that hold one kind of key in one block. From upstream 5
// on, a resource's own map holds only the configured keys, managed adds the
// provider's, and live has every key. Elsewhere all three are the one map.
type keyMaps struct {
	own, managed, live cty.Path
}

func (m keyMaps) paths() []cty.Path { return []cty.Path{m.own, m.managed, m.live} }

// split reports whether upstream leaves keys alone that were never configured.
func (m keyMaps) split() bool { return !m.own.Equals(m.live) }

func (c change) keyMaps(block cty.Path, kind keyKind) keyMaps {
	own := block.GetAttr(string(kind))
	orOwn := func(prefix string) cty.Path {
		if at := block.GetAttr(prefix + string(kind)); inSchema(c.next.Type(), at) {
			return at
		}
		return own
	}
	return keyMaps{own, orOwn("terraform_"), orOwn("effective_")}
}

// resourceKeys returns the maps on the resource itself.
func (c change) resourceKeys(kind keyKind) keyMaps { return c.keyMaps(c.shape.metadata, kind) }

// allKeys returns the maps on the resource and on its template.
func (c change) allKeys(kind keyKind) []keyMaps {
	all := []keyMaps{c.resourceKeys(kind)}
	if c.shape.templateMetadata != nil {
		all = append(all, c.keyMaps(c.shape.templateMetadata, kind))
	}
	return all
}

// A keyTest says whether a rule claims a key of the map at a path in a state.
type keyTest func(state cty.Value, at cty.Path, key string) bool

// exactly claims the listed keys: with any value where the table's is empty,
// otherwise with that value alone.
func exactly(table map[string]string) keyTest {
	return func(state cty.Value, at cty.Path, key string) bool {
		want, listed := table[key]
		return listed && (want == "" || want == text(get(state, at.IndexString(key))))
	}
}

// keepKeys keeps the claimed keys that the configuration does not set, in each
// map from which upstream would remove them.
func (c change) keepKeys(kind keyKind, claims keyTest) []edit {
	var edits []edit
	for _, m := range c.allKeys(kind) {
		if m.split() {
			continue
		}
		for _, key := range c.claimedKeys(m.own, claims) {
			edits = append(edits, c.keep(m.own.IndexString(key)))
		}
	}
	return edits
}

// claimedKeys returns the unconfigured keys of a map that are claimed now or
// were when the plan was made.
func (c change) claimedKeys(at cty.Path, claims keyTest) []string {
	return slices.DeleteFunc(c.knownKeys(at), func(key string) bool {
		claimed := func(state cty.Value) bool {
			return present(get(state, at.IndexString(key))) && claims(state, at, key)
		}
		return !get(c.config, at.IndexString(key)).IsNull() || !claimed(c.prior) && !claimed(c.planTime)
	})
}

// knownKeys returns, sorted, the keys that a map has now or had at plan time.
func (c change) knownKeys(at cty.Path) []string {
	keys := entries(get(c.planTime, at))
	maps.Copy(keys, entries(get(c.prior, at)))
	return slices.Sorted(maps.Keys(keys))
}

// listKeys writes a table of exactly as Markdown.
func listKeys(table map[string]string) string {
	var out []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if table[key] != "" {
			key += " = " + table[key]
		}
		out = append(out, "`"+key+"`")
	}
	return strings.Join(out, ", ")
}
