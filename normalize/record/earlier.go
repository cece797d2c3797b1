package record

import (
	"maps"
	"slices"

	"runshim/normalize/value"
)

// Earlier holds digests of values that state had until a refresh found others. It stands
// in for the record of an object that has none. A nil Earlier has seen no change.
type Earlier struct {
	Paths map[string][]Digest `json:"paths,omitempty"`
}

// With returns a copy that also holds a whole setting. Of many values at one path it
// keeps the first ones, which Terraform most likely wrote, and the last.
func (e *Earlier) With(layout value.Layout, at value.Path, v *value.Value) *Earlier {
	const most = 8
	out := &Earlier{Paths: map[string][]Digest{}}
	if e != nil {
		maps.Copy(out.Paths, e.Paths)
	}
	digests, digest := out.Paths[at.String()], digestAt(layout, at, v)
	if digest != nothing && !slices.Contains(digests, digest) {
		out.Paths[at.String()] = append(slices.Clone(digests[:min(len(digests), most-1)]), digest)
	}
	return out
}

// Had reports whether state had this value at a path. For a block, and for a value that
// is known only at apply, it is enough that something there has changed.
func (e *Earlier) Had(layout value.Layout, at value.Path, v *value.Value) bool {
	if e == nil {
		return false
	}
	if digest := digestAt(layout, at, v); digest != block && digest != unknown {
		return slices.Contains(e.Paths[at.String()], digest)
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(e.Paths)), func(path string) bool { return isAtOrBelow(path, at.String()) })
}
