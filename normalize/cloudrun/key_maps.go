package cloudrun

import "runshim/normalize/value"

// The kinds of key that a resource and its template have.
const (
	labels      = "labels"
	annotations = "annotations"
)

var keyKinds = []string{labels, annotations}

// keyMaps are the maps that hold one kind of key in one block. From upstream 5
// on, a resource's Own map holds only the configured keys, Managed adds the
// provider's, and All has every live key and is the one that is sent. Elsewhere
// the three are one map.
type keyMaps struct {
	Own, Managed, All value.Path
}

// mapsIn returns the maps of labels or annotations in a block of a resource.
func mapsIn(resource *value.Value, block value.Path, kind string) keyMaps {
	own := block.To(kind)
	orOwn := func(prefix string) value.Path {
		if at := block.To(prefix + kind); resource.CanHave(at) {
			return at
		}
		return own
	}
	return keyMaps{own, orOwn("terraform_"), orOwn("effective_")}
}

// splitMapsOf returns the maps of the label or annotation at a path, if the pin splits them.
func splitMapsOf(resource *value.Value, at value.Path) (keyMaps, bool) {
	kind := at.Attribute()
	if at.Last().Kind != value.Key || kind != labels && kind != annotations {
		return keyMaps{}, false
	}
	m := mapsIn(resource, at.Parent().Parent(), kind)
	return m, m.IsSplit()
}

// Paths returns the path of each of the maps.
func (m keyMaps) Paths() []value.Path { return []value.Path{m.Own, m.Managed, m.All} }

// IsSplit reports whether upstream itself leaves keys alone that were never configured.
func (m keyMaps) IsSplit() bool { return !m.Own.Equal(m.All) }
