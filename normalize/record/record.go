// Package record remembers Terraform's last write of a resource, in its private
// data. docs/record.md has the format.
package record

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/model"
	"runshim/normalize/owner"
)

// A Record holds paths and digests, never a value. A nil Record is none.
type Record struct {
	// Object is the digest of the object's uid.
	Object Digest `json:"object"`
	// Generation is the one that the write of Sent made, or 0 if that is not known.
	Generation int64 `json:"generation,omitempty"`
	// Containers holds the keys of the containers in Paths, in order.
	Containers []string         `json:"containers,omitempty"`
	Paths      map[string]Entry `json:"paths,omitempty"`
	Lists      []List           `json:"lists,omitempty"`
	// Failed says that the last apply failed and nothing has been read since, so
	// that state may hold values that never reached the server.
	Failed bool `json:"failed,omitempty"`
}

// An Entry is what is remembered of one setting or block.
type Entry struct {
	// Declared is what the configuration said.
	Declared Digest `json:"d,omitempty"`
	// Tried is what it said in applies that have failed since. Those may have reached the server.
	Tried []Digest `json:"t,omitempty"`
	Sent  Digest   `json:"s,omitempty"`
	// Stored is what the server made of Sent, where that is something else.
	Stored Digest `json:"o,omitempty"`
	// Added says that the server only added to what was sent.
	Added bool `json:"a,omitempty"`
}

func (e Entry) isZero() bool {
	return e.Declared == "" && e.Sent == "" && e.Stored == "" && len(e.Tried) == 0
}

// A List is one that applied to the resource, as the user wrote it.
type List struct {
	Mode   string `json:"mode"`
	Fields string `json:"fields"`
	Except string `json:"except,omitempty"`
}

// IsOf reports whether the record is of this object, and not of an earlier one
// that had its name.
func (r *Record) IsOf(shape *model.Shape, object *model.Value) bool {
	return r != nil && r.Object == digestOfText(shape.UID(object))
}

// CanHave reports whether an object can have a record. A domain mapping is never updated, and has none.
func CanHave(shape *model.Shape, object *model.Value) bool {
	return !shape.Mapping && shape.UID(object) != ""
}

// edited returns a copy in which f has gone over every entry.
func (r *Record) edited(f func(path string, e *Entry)) *Record {
	out := *r
	out.Paths = make(map[string]Entry, len(r.Paths))
	for path, e := range r.Paths {
		if f(path, &e); !e.isZero() {
			out.Paths[path] = e
		}
	}
	return &out
}

func (r *Record) update(path string, f func(e *Entry)) {
	e := r.Paths[path]
	f(&e)
	r.Paths[path] = e
}

// withContainers returns the record with its containers under the keys that they have now.
func (r *Record) withContainers(keys []string) *Record {
	renamed := model.RenameContainers(r.Containers, keys)
	if slices.Equal(renamed, r.Containers) {
		return r
	}
	var pairs []string
	for i, old := range r.Containers {
		pairs = append(pairs, "containers["+old+"]", "containers["+renamed[i]+"]")
	}
	out, rename := *r, strings.NewReplacer(pairs...)
	out.Containers, out.Paths = renamed, make(map[string]Entry, len(r.Paths))
	for _, path := range slices.Sorted(maps.Keys(r.Paths)) {
		out.Paths[rename.Replace(path)] = r.Paths[path]
	}
	return &out
}

// WithLists returns the record with the blocks among its lists.
func (r *Record) WithLists(blocks []owner.Block) *Record {
	out := *r
	for _, block := range blocks {
		if list := (List{block.Mode.String(), block.Fields.Text(), block.Except.Text()}); !slices.Contains(out.Lists, list) {
			out.Lists = append(slices.Clip(out.Lists), list)
		}
	}
	return &out
}

// Blocks returns the lists that applied to the resource.
func (r *Record) Blocks() []owner.Block {
	var blocks []owner.Block
	for _, list := range r.Lists {
		fields, _ := owner.Parse(list.Fields)
		except, _ := owner.Parse(list.Except)
		for _, mode := range owner.Modes() {
			if mode.String() == list.Mode {
				blocks = append(blocks, owner.Block{Mode: mode, Fields: fields, Except: except})
			}
		}
	}
	return blocks
}
