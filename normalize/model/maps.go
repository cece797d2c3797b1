package model

// The kinds of key that a resource and its template have.
const (
	Labels      = "labels"
	Annotations = "annotations"
)

// KeyMaps are the maps that hold one kind of key in one block. From upstream 5
// on, a resource's Own map holds only the configured keys, Managed adds the
// provider's, and All has every live key and is the one that is sent. Elsewhere
// the three are one map.
type KeyMaps struct {
	Own, Managed, All Path
}

// KeyMaps returns the maps of Labels or Annotations in a block of a resource.
func (v *Value) KeyMaps(block Path, kind string) KeyMaps {
	own := block.To(kind)
	orOwn := func(prefix string) Path {
		if at := block.To(prefix + kind); v.CanHave(at) {
			return at
		}
		return own
	}
	return KeyMaps{own, orOwn("terraform_"), orOwn("effective_")}
}

// MapsOfKey returns the maps that hold the label or annotation at a path, and
// false if the path is not that of one.
func (v *Value) MapsOfKey(at Path) (KeyMaps, bool) {
	kind := at.Attribute()
	if at.Last().Kind != Key || kind != Labels && kind != Annotations {
		return KeyMaps{}, false
	}
	return v.KeyMaps(at.Parent().Parent(), kind), true
}

// Paths returns the path of each of the maps.
func (m KeyMaps) Paths() []Path { return []Path{m.Own, m.Managed, m.All} }

// IsSplit reports whether upstream itself leaves keys alone that were never configured.
func (m KeyMaps) IsSplit() bool { return !m.Own.Equal(m.All) }
