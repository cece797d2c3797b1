package compare

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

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
type delta struct{ before, after, unknown json.RawMessage }

// count follows a plan's own display: a changed attribute or map entry is one
// change, and so is a block that comes or goes.
func count(c tfcli.ResourceChange, schema tfcli.BlockType) tally {
	t := tally{}
	t.object("", delta{c.Change.Before, c.Change.After, c.Change.AfterUnknown}, schema)
	return t
}

func (t tally) object(path string, d delta, schema tfcli.BlockType) {
	for name, field := range d.fields() {
		child := strings.TrimPrefix(path+"."+name, ".")
		nested, isBlock := schema.Block.Blocks[name]
		switch {
		case field.same():
		case string(field.unknown) == "true":
			t[child]++
		case nested.Nesting == "list":
			t.list(child, field, nested)
		case nested.Nesting == "set":
			t.set(child, field)
		case isBlock && nested.Nesting != "map":
			t.object(child, field, nested)
		default:
			t[child] += max(1, field.changedEntries())
		}
	}
}

func (t tally) list(path string, d delta, schema tfcli.BlockType) {
	before, after, unknown := elements(d.before), elements(d.after), elements(d.unknown)
	for i := range max(len(before), len(after)) {
		if i >= len(before) || i >= len(after) {
			t[path]++
			continue
		}
		t.object(path, delta{before[i], after[i], at(unknown, i)}, schema)
	}
}

// set counts the elements that have no twin on the other side.
func (t tally) set(path string, d delta) {
	left := map[string]bool{}
	for _, element := range elements(d.before) {
		left[string(element)] = true
	}
	for _, element := range elements(d.after) {
		if !left[string(element)] {
			t[path]++
		}
		delete(left, string(element))
	}
	if len(left) > 0 {
		t[path] += len(left)
	}
}

func (d delta) same() bool {
	return (bytes.Equal(d.before, d.after) || isNull(d.before) && isNull(d.after)) && !anyMarked(d.unknown)
}

// fields splits objects and maps by key; other values have none.
func (d delta) fields() map[string]delta {
	before, after, unknown := entries(d.before), entries(d.after), entries(d.unknown)
	fields := map[string]delta{}
	for _, side := range []map[string]json.RawMessage{before, after, unknown} {
		for key := range side {
			fields[key] = delta{before[key], after[key], unknown[key]}
		}
	}
	return fields
}

func (d delta) changedEntries() int {
	n := 0
	for _, entry := range d.fields() {
		if !entry.same() {
			n++
		}
	}
	return n
}

func anyMarked(marks json.RawMessage) bool {
	return string(marks) == "true" || slices.ContainsFunc(elements(marks), anyMarked) ||
		slices.ContainsFunc(slices.Collect(maps.Values(entries(marks))), anyMarked)
}

func isNull(value json.RawMessage) bool { return value == nil || string(value) == "null" }

func entries(value json.RawMessage) (object map[string]json.RawMessage) {
	_ = json.Unmarshal(value, &object) // anything else has no entries
	return object
}

func elements(value json.RawMessage) (array []json.RawMessage) {
	_ = json.Unmarshal(value, &array) // anything else has no elements
	return array
}

func at(array []json.RawMessage, i int) json.RawMessage {
	if i < len(array) {
		return array[i]
	}
	return nil
}
