package cloudrun

import "runshim/normalize/value"

// The kinds of key that a resource and its template have.
const (
	Labels      = "labels"
	Annotations = "annotations"
)

// KeyKinds are the two kinds of map that a metadata block has.
var KeyKinds = []string{Labels, Annotations}

// KeyMaps are the maps that hold one kind of key in one block. From upstream 5
// on, a resource's Own map holds only the configured keys, Managed adds the
// provider's, and All has every live key and is the one that is sent. Elsewhere
// the three are one map.
type KeyMaps struct {
	Own, Managed, All value.Path
}

// MapsIn returns the maps of labels or annotations in a block of a resource.
func MapsIn(resource *value.Value, block value.Path, kind string) KeyMaps {
	own := block.To(kind)
	orOwn := func(prefix string) value.Path {
		if at := block.To(prefix + kind); resource.CanHave(at) {
			return at
		}
		return own
	}
	return KeyMaps{own, orOwn("terraform_"), orOwn("effective_")}
}

// SplitMapsOf returns the maps of the label or annotation at a path, if the pin splits them.
func SplitMapsOf(resource *value.Value, at value.Path) (KeyMaps, bool) {
	kind := at.Attribute()
	if at.Last().Kind != value.Key || kind != Labels && kind != Annotations {
		return KeyMaps{}, false
	}
	m := MapsIn(resource, at.Parent().Parent(), kind)
	return m, m.IsSplit()
}

// Paths returns the path of each of the maps.
func (m KeyMaps) Paths() []value.Path { return []value.Path{m.Own, m.Managed, m.All} }

// IsSplit reports whether upstream itself leaves keys alone that were never configured.
func (m KeyMaps) IsSplit() bool { return !m.Own.Equal(m.All) }

// ResourceKeys returns the maps of labels or annotations on the resource itself.
func (c Change) ResourceKeys(kind string) KeyMaps {
	return MapsIn(c.Next, c.Shape.Metadata, kind)
}

// KeepSetting keeps the live value at a path of the shape's Settings, where one
// path stands for a label or annotation in each of its maps.
func (c Change) KeepSetting(at value.Path) []Edit {
	return c.inEachMap(at, c.Keep)
}

// PutSetting is keepSetting with a given value.
func (c Change) PutSetting(at value.Path, v *value.Value) []Edit {
	return c.inEachMap(at, func(at value.Path) Edit { return Put(at, v) })
}

// PostponeSetting is postpone for a path of the shape's Settings.
func (c Change) PostponeSetting(at value.Path) []Edit { return c.inEachMap(at, c.PostponeValue) }

func (c Change) inEachMap(at value.Path, edit func(value.Path) Edit) []Edit {
	m, split := SplitMapsOf(c.Next, at)
	if !split {
		return []Edit{edit(at)}
	}
	var edits []Edit
	for _, in := range m.Paths() {
		edits = append(edits, edit(in.Key(at.Last().Name)))
	}
	return edits
}
