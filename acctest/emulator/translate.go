package emulator

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// A difference is one way in which the two versions of the API spell an object.
// A list of them, applied in order, turns v2 into v1; applied backwards, v1 into v2.
// What no difference covers stays where it is, and is then refused as unknown.
type difference struct{ toV1, toV2 func(*draft) }

// A spelling converts one value each way, as JSON. An empty result leaves the value out.
type spelling struct{ toV1, toV2 func(gjson.Result) string }

func unchanged(*draft) {}

func all(differences ...difference) difference {
	return difference{
		func(d *draft) {
			for _, each := range differences {
				each.toV1(d)
			}
		},
		func(d *draft) {
			for i := range differences {
				differences[len(differences)-1-i].toV2(d)
			}
		},
	}
}

// inEach applies differences to each entry of a list.
func inEach(list string, differences ...difference) difference {
	apply := func(edit func(*draft)) func(*draft) {
		return func(d *draft) {
			for i, entry := range d.get(list).Array() {
				part := &draft{json: []byte(entry.Raw), err: d.err}
				edit(part)
				d.err = part.err
				d.setRaw(fmt.Sprint(list, ".", i), string(part.json))
			}
		}
	}
	return difference{apply(all(differences...).toV1), apply(all(differences...).toV2)}
}

func moved(v2, v1 string, s spelling) difference {
	return difference{func(d *draft) { d.move(v2, v1, s.toV1) }, func(d *draft) { d.move(v1, v2, s.toV2) }}
}

func onlyInV2(paths ...string) difference { return difference{remove(paths), unchanged} }
func onlyInV1(paths ...string) difference { return difference{unchanged, remove(paths)} }

func remove(paths []string) func(*draft) {
	return func(d *draft) {
		for _, path := range paths {
			d.setRaw(path, "")
		}
	}
}

// move also removes the blocks that are left empty.
func (d *draft) move(from, to string, convert func(gjson.Result) string) {
	value := d.get(from)
	d.setRaw(from, "")
	if value.Type != gjson.Null {
		d.setRaw(to, convert(value))
	}
	for i := len(from) - 1; i > 0 && from != to; i-- {
		if from[i] == '.' && from[i-1] != '\\' && d.get(from[:i]).IsObject() && len(d.get(from[:i]).Map()) == 0 {
			d.setRaw(from[:i], "")
		}
	}
}

func raw(v gjson.Result) string      { return v.Raw }
func quoted(v gjson.Result) string   { return Quote(v.String()) }
func unquoted(v gjson.Result) string { return v.String() }

var (
	same = spelling{raw, raw}
	// flag is a Boolean that v1 keeps in an annotation, where gcloud may write "True".
	flag = spelling{quoted, func(v gjson.Result) string { return strings.ToLower(v.Str) }}
	// asText is a number or a list that v1 keeps in an annotation.
	asText = spelling{quoted, unquoted}
	// seconds is "300s" in v2 and 300 in v1.
	seconds = spelling{func(v gjson.Result) string { return strings.TrimSuffix(v.Str, "s") }, func(v gjson.Result) string { return Quote(v.String() + "s") }}
	// commas is a list in v2, and its entries joined by commas in v1.
	commas = spelling{
		func(v gjson.Result) string { return Quote(strings.Join(each(v.Array(), unquoted), ",")) },
		func(v gjson.Result) string {
			return "[" + strings.Join(each(strings.Split(v.Str, ","), Quote), ",") + "]"
		},
	}
)

// words spells an enum, given pairs of its v2 and v1 words. Any other word stays.
func words(pairs ...string) spelling {
	from := func(side int) func(gjson.Result) string {
		return func(v gjson.Result) string {
			for i := side; i < len(pairs); i += 2 {
				if pairs[i] == v.Str {
					return Quote(pairs[i+1-2*side])
				}
			}
			return v.Raw
		}
	}
	return spelling{from(0), from(1)}
}
