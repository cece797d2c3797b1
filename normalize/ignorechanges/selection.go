package ignorechanges

import (
	"iter"
	"slices"

	"runshim/normalize/fieldpath"
	"runshim/normalize/value"
)

// A selection is what is left of one list's paths at some place in a resource.
// A path with no steps left takes in all that is below that place.
type selection struct{ fields, except []fieldpath.Pattern }

func endsHere(p fieldpath.Pattern) bool { return len(p) == 0 }

func (s selection) isEmpty() bool {
	return len(s.fields) == 0 || slices.ContainsFunc(s.except, endsHere)
}

func (s selection) isWhole() bool {
	return len(s.except) == 0 && slices.ContainsFunc(s.fields, endsHere)
}

// spelledOut returns the selection without the fields that end at this place.
func (s selection) spelledOut() selection {
	return selection{slices.DeleteFunc(slices.Clone(s.fields), endsHere), s.except}
}

func (s selection) attribute(name string) selection {
	return s.below(func(next value.Step) bool { return next.Name == name })
}

// inCopyOf is attribute for a copy of a map. There a field that names the whole map
// stands for the map's own keys, so that the provider's default labels still land.
func (s selection) inCopyOf(name string, keys iter.Seq[string]) selection {
	whole := fieldpath.Pattern{{Kind: value.Attr, Name: name}}
	fields := slices.DeleteFunc(slices.Clone(s.fields), func(p fieldpath.Pattern) bool { return slices.Equal(p, whole) })
	if len(fields) < len(s.fields) {
		for key := range keys {
			fields = append(fields, fieldpath.Pattern{whole[0], {Kind: value.Key, Name: key}})
		}
	}
	return selection{fields, s.except}.attribute(name)
}

func (s selection) key(key string) selection {
	return s.below(func(next value.Step) bool { return fieldpath.Match(next.Name, key) })
}

func (s selection) entry(i int) selection {
	return s.below(func(next value.Step) bool { return next == everyEntry || next.Index == i })
}

func (s selection) below(leadsThere func(value.Step) bool) selection {
	follow := func(paths []fieldpath.Pattern) []fieldpath.Pattern {
		var rest []fieldpath.Pattern
		for _, p := range paths {
			if endsHere(p) {
				rest = append(rest, p)
			} else if leadsThere(p[0]) {
				rest = append(rest, p[1:])
			}
		}
		return rest
	}
	return selection{follow(s.fields), follow(s.except)}
}
