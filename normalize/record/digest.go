package record

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/model"
)

// A Digest stands for a value. The empty Digest says nothing.
type Digest string

// The digests that are not hashes.
const (
	// nothing is no value, or an empty one.
	nothing Digest = "-"
	// block is any block. What is in it has paths of its own.
	block Digest = "{}"
	// unknown is a value that is known only at apply. It is never stored.
	unknown Digest = "?"
)

func digestOfText(text string) Digest {
	sum := sha256.Sum256([]byte(text))
	return Digest(base64.RawURLEncoding.EncodeToString(sum[:9]))
}

// digestAt returns the digest of a block or a whole setting. Values that are
// the same to model.Same have the same digest.
func digestAt(at model.Path, v *model.Value) Digest {
	switch {
	case v.IsEmpty():
		return nothing
	case !v.IsKnown():
		return unknown
	case !model.IsWhole(at, v):
		return block
	case !v.IsWhollyKnown():
		return unknown
	}
	return digestOfText(spell(v))
}

func spell(v *model.Value) string {
	if v.Type().IsPrimitiveType() {
		return strconv.Quote(v.Text())
	}
	var parts []string
	for _, part := range v.Parts() {
		if !part.IsEmpty() || !v.Type().IsObjectType() {
			parts = append(parts, part.Key()+"="+spell(part))
		}
	}
	if v.Type().IsSetType() {
		slices.Sort(parts)
	}
	return "(" + strings.Join(parts, ",") + ")"
}

// digests returns the digest of each block and whole setting in a resource, by path.
func digests(resource *model.Value) map[string]Digest {
	out := map[string]Digest{}
	resource.Walk(nil, func(at model.Path, v *model.Value) bool {
		out[at.String()] = digestAt(at, v)
		return true
	})
	return out
}

// settingDigests is digests for a state or plan: only what a request can set,
// and nothing that is empty or unknown.
func settingDigests(shape *model.Shape, resource *model.Value, each func(at model.Path, v *model.Value, d Digest)) {
	shape.Settings(resource).Walk(nil, func(at model.Path, v *model.Value) bool {
		if d := digestAt(at, v); d != nothing && d != unknown && !at.IsLocal() {
			each(at, v, d)
		}
		return !at.IsLocal()
	})
}

// orNothing reads the empty Digest as that of no value.
func (d Digest) orNothing() Digest {
	if d == "" {
		return nothing
	}
	return d
}
