// Package record remembers Terraform's last write of a resource: what the
// configuration declared, what was sent, and what the server made of it.
package record

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/value"
)

// A Record holds paths and digests, never a value. A nil Record is none.
type Record struct {
	// Object is the digest of the object's uid.
	Object Digest `json:"object"`
	// Generation and Updated are those that the write of Sent left. Generation is 0
	// if someone else wrote at the same time.
	Generation int64  `json:"generation,omitempty"`
	Updated    Digest `json:"updated,omitempty"`
	// Revision is the digest of the name of the last revision that Terraform made.
	Revision Digest `json:"revision,omitempty"`
	// Containers holds the keys that the containers have in Paths, in order.
	Containers []string         `json:"containers,omitempty"`
	Paths      map[string]Entry `json:"paths,omitempty"`
	Lists      []NotedList      `json:"lists,omitempty"`
	// LeftOutDefaults says that the write of Sent left out the server's known defaults. An
	// earlier release sent them, so there a sent value that nobody declared may be one.
	LeftOutDefaults bool `json:"left_out_defaults,omitempty"`
	// Failed says that the last apply failed and there has been no refresh since,
	// so that state may hold values that never reached the server.
	Failed bool `json:"failed,omitempty"`
}

// An Entry is what is remembered of one setting or block.
type Entry struct {
	// Declared is what the configuration said.
	Declared Digest `json:"d,omitempty"`
	// Tried is what it said in applies that failed, until a read tells whether they landed.
	Tried []Digest `json:"t,omitempty"`
	Sent  Digest   `json:"s,omitempty"`
	// Stored is what the server made of Sent, where that is something else.
	Stored Digest `json:"o,omitempty"`
	// Added says that the server only added to what was sent.
	Added bool `json:"a,omitempty"`
}

// A NotedList is a list that applied to the resource, as the user wrote it.
type NotedList struct {
	Mode   string `json:"mode"`
	Fields string `json:"fields"`
	Except string `json:"except,omitempty"`
}

// An Object is one reading of the live object, or what a write sent.
type Object struct {
	Layout value.Layout
	// Settings is the part of it that a request can set.
	Settings *value.Value
	// UID tells it from another object that had its name.
	UID string
	// Generation counts its writes, and Updated is the time of the last. Either may be missing.
	Generation int64
	Updated    string
	// Revision names the latest revision, whether or not it is ready.
	Revision string
}

// IsOf reports whether the record is of this object. A creation that failed may
// not have told its uid, and then any will do.
func (r *Record) IsOf(o Object) bool {
	return r != nil && (r.Object == digestOfText(o.UID) || r.Object == digestOfText(""))
}

// IsLastWrite reports whether nobody has written to the object since the record's write.
func (r *Record) IsLastWrite(o Object) bool {
	return r.Generation != 0 && r.Generation == o.Generation && (o.Updated == "" || r.Updated == digestOfText(o.Updated))
}

// MadeLatestRevision reports whether the object's latest revision comes from Terraform's write.
func (r *Record) MadeLatestRevision(o Object) bool {
	return r != nil && (o.Revision != "" && r.Revision == digestOfText(o.Revision) || r.Revision == "" && r.IsLastWrite(o))
}

// WithRevision returns the record of a write, with the revision that it has made if there is one.
func (r *Record) WithRevision(before, after Object) *Record {
	if after.Revision == "" || after.Revision == before.Revision {
		return r
	}
	out := *r
	out.Revision = digestOfText(after.Revision)
	return &out
}

// with returns a copy in which edit has gone over each entry, and over a new one
// for each of the paths that the record lacks.
func (r *Record) with(paths map[string]Digest, edit func(path string, e Entry) Entry) *Record {
	out := *r
	out.Paths = make(map[string]Entry, len(r.Paths))
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(r.Paths)), maps.Keys(paths)) {
		if e := edit(path, r.Paths[path]); e.Declared != "" || e.Sent != "" || e.Stored != "" || len(e.Tried) > 0 {
			out.Paths[path] = e
		}
	}
	return &out
}

// Renamed returns the record with other keys for its Containers, whose list is at a path.
func (r *Record) Renamed(list value.Path, keys []string) *Record {
	if slices.Equal(keys, r.Containers) {
		return r
	}
	var pairs []string
	for i, old := range r.Containers {
		pairs = append(pairs, list.Entry(old).String(), list.Entry(keys[i]).String())
	}
	out, rename := *r, strings.NewReplacer(pairs...)
	out.Containers, out.Paths = keys, make(map[string]Entry, len(r.Paths))
	for _, path := range slices.Sorted(maps.Keys(r.Paths)) {
		out.Paths[rename.Replace(path)] = r.Paths[path]
	}
	return &out
}

// WithLists returns the record with more lists.
func (r *Record) WithLists(lists []NotedList) *Record {
	out := *r
	for _, list := range lists {
		if !slices.Contains(out.Lists, list) {
			out.Lists = append(slices.Clip(out.Lists), list)
		}
	}
	return &out
}
