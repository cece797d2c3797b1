package record

import (
	"cmp"
	"slices"
	"strings"

	"runshim/normalize/value"
)

// KeyedByName migrates a record in which an earlier release noted the entries of a list
// by position. It has only digests of their names, so the names come from the resources.
func (r *Record) KeyedByName(list value.Path, resources ...*value.Value) *Record {
	if _, byPosition := r.Paths[list.To("0.name").String()]; !byPosition {
		return r
	}
	names := map[Digest]string{}
	for _, resource := range resources {
		for _, entry := range resource.At(list).Parts() {
			names[digestOfSetting(entry.Get("name"))] = entry.Name()
		}
	}
	type move struct{ from, to string }
	var moves []move
	for i := 0; ; i++ {
		at := list.Join(value.Step{Kind: value.Index, Index: i})
		name, noted := r.Paths[at.To("name").String()]
		if !noted {
			break
		}
		key := cmp.Or(names[cmp.Or(name.Declared, name.Sent, name.Stored)], value.UnnamedKey(i))
		moves = append(moves, move{at.String(), list.Entry(key).String()})
	}
	// The first position is not written, so its path is also the start of the others.
	slices.Reverse(moves)
	out := *r
	out.Paths = make(map[string]Entry, len(r.Paths))
	for path, e := range r.Paths {
		if i := slices.IndexFunc(moves, func(m move) bool { return isAtOrBelow(path, m.from) }); i >= 0 {
			path = moves[i].to + strings.TrimPrefix(path, moves[i].from)
		}
		out.Paths[path] = e
	}
	return &out
}
