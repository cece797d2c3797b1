package migrate

import (
	"strconv"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// A reach says how much of something a list covers. Partly also stands for maybe.
type reach int

const (
	none reach = iota
	partly
	wholly
)

// reachOf returns how far the fields reach over an entry's path. The empty path
// is the whole resource.
func reachOf(fields []merge.Field, resourceType string, at fieldpath.Words) reach {
	furthest := none
	for _, field := range fields {
		for _, listed := range pathsOf(field, resourceType) {
			furthest = max(furthest, reachOver(listed, at))
		}
	}
	return furthest
}

// pathsOf returns the attribute paths that a field stands for.
func pathsOf(field merge.Field, resourceType string) []fieldpath.Words {
	if cloudrun.IsPath(field) {
		path, _ := fieldpath.Parse(string(field))
		return []fieldpath.Words{path}
	}
	var paths []fieldpath.Words
	for _, place := range cloudrun.ShapeOf(resourceType, nil).Places(field) {
		pattern := place.At
		path := make(fieldpath.Words, len(pattern))
		for i, step := range pattern {
			path[i] = fieldpath.Word{Text: strings.TrimSuffix(step.Name, ":*"), Bracketed: step.Kind != value.Attr, Quoted: step.Kind == value.Key}
			if step.Kind == value.Index {
				path[i].Text = strconv.Itoa(step.Index)
			}
		}
		paths = append(paths, path)
	}
	return paths
}

// reachOver needs no schema, because an entry's path spells out each position and key.
func reachOver(listed, at fieldpath.Words) reach {
	switch {
	case len(listed) == 0, len(listed) == 1 && listed[0].Text == "*" && len(at) == 0:
		return wholly
	case len(at) == 0:
		return partly
	}
	position, isPosition := listed[0].Position()
	picksEntry := isPosition || listed[0].Bracketed
	switch {
	case at[0].Quoted:
		key := listed[0].Text
		if !listed[0].Bracketed {
			key = listed.String()
		}
		if fieldpath.Match(key, at[0].Text) {
			return wholly
		}
	case !at[0].Bracketed:
		if listed[0].Text == at[0].Text {
			return reachOver(listed[1:], at[1:])
		}
	case !picksEntry:
		return reachOver(listed, at[1:])
	case listed[0].Text == "*", isPosition && strconv.Itoa(position) == at[0].Text:
		return reachOver(listed[1:], at[1:])
	case !isPosition: // the entry of that name may have this position
		return min(partly, reachOver(listed[1:], at[1:]))
	}
	return none
}
