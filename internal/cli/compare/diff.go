package compare

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
)

// tally counts an update's changes by attribute. Its keys are names from the
// schema, such as template.containers.env.value: map keys may be sensitive.
type tally map[string]int

func (t tally) total() int {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return sum
}

// beyond returns the sorted attributes with more changes in t than in other.
func (t tally) beyond(other tally) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(name string) bool { return t[name] <= other[name] })
}

// delta is one value before and after, and the marks of what is not known yet.
// The CLI writes equal values as equal bytes.
type delta struct{ before, after, unknown gjson.Result }

// count returns the tally of an update, and nil for any other action. It follows a plan's own
// display: a changed attribute or map entry is one change, and so is a block that comes or goes.
func count(c tfcli.ResourceChange, known tfcli.Schemas) tally {
	if !isUpdate(c) {
		return nil
	}
	t, parse := tally{}, gjson.ParseBytes
	t.object("", delta{parse(c.Change.Before), parse(c.Change.After), parse(c.Change.AfterUnknown)}, known.Of(c))
	return t
}

func (t tally) object(path string, d delta, schema tfcli.BlockType) {
	for name, field := range d.changedFields() {
		child := strings.TrimPrefix(path+"."+name, ".")
		nested, isBlock := schema.Block.Blocks[name]
		switch {
		case field.unknown.Type == gjson.True:
			t[child]++
		case nested.Nesting == "list":
			t.list(child, field, nested)
		case nested.Nesting == "set":
			t.set(child, field)
		case isBlock && nested.Nesting != "map":
			t.object(child, field, nested)
		default:
			t[child] += max(1, len(field.changedFields()))
		}
	}
}

func (t tally) list(path string, d delta, schema tfcli.BlockType) {
	before, after := d.before.Array(), d.after.Array()
	for i := range max(len(before), len(after)) {
		if i < len(before) && i < len(after) {
			t.object(path, delta{before[i], after[i], d.unknown.Get(strconv.Itoa(i))}, schema)
		} else {
			t[path]++
		}
	}
}

// set counts the elements that have no twin on the other side.
func (t tally) set(path string, d delta) {
	surplus := map[string]int{}
	for _, element := range d.before.Array() {
		surplus[element.Raw]++
	}
	for _, element := range d.after.Array() {
		surplus[element.Raw]--
	}
	for _, n := range surplus {
		if n != 0 {
			t[path] += max(n, -n)
		}
	}
}

// changedFields returns the entries of an object or a map that change. Other values have none.
func (d delta) changedFields() map[string]delta {
	before, after, unknown := d.before.Map(), d.after.Map(), d.unknown.Map()
	fields := map[string]delta{}
	for _, side := range []map[string]gjson.Result{before, after, unknown} {
		for key := range side {
			if cmp.Or(before[key].Raw, "null") != cmp.Or(after[key].Raw, "null") || anyMarked(unknown[key]) {
				fields[key] = delta{before[key], after[key], unknown[key]}
			}
		}
	}
	return fields
}

func anyMarked(marks gjson.Result) bool {
	return marks.Type == gjson.True || marks.Type == gjson.JSON && slices.ContainsFunc(slices.Collect(marks.Values()), anyMarked)
}
