package record

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"runshim/normalize/value"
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
// the same to value.Same have the same digest.
func digestAt(layout value.Layout, at value.Path, v *value.Value) Digest {
	if v.Exists() && !v.IsEmpty() && !layout.IsWhole(at, v.Type()) {
		return block
	}
	return digestOfSetting(v)
}

func digestOfSetting(v *value.Value) Digest {
	switch {
	case v.IsEmpty():
		return nothing
	case !v.IsWhollyKnown():
		return unknown
	}
	return digestOfText(spell(v))
}

func spell(v *value.Value) string {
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

// walk visits each block and whole setting of the object that is neither empty nor unknown.
func (o Object) walk(visit func(path string, v *value.Value, digest Digest)) {
	o.Layout.Walk(nil, o.Settings, func(at value.Path, v *value.Value) bool {
		if digest := digestAt(o.Layout, at, v); digest != nothing && digest != unknown {
			visit(at.String(), v, digest)
		}
		return true
	})
}

func (o Object) digests() map[string]Digest {
	out := map[string]Digest{}
	o.walk(func(path string, _ *value.Value, digest Digest) { out[path] = digest })
	return out
}

// orNothing reads the empty Digest as that of no value.
func (d Digest) orNothing() Digest {
	if d == "" {
		return nothing
	}
	return d
}
