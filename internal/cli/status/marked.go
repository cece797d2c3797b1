package status

import (
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"runshim/internal/tfcli"
	"runshim/normalize/value"
)

// A marked is a value from `show -json` with its marks, which have the value's
// shape and are true where it is sensitive. Terraform marks a set as a whole.
type marked struct{ value, marks gjson.Result }

// A change is what a refresh or a plan makes of a value.
type change struct{ before, after marked }

func newChange(c tfcli.Change) change {
	parse := gjson.ParseBytes
	return change{marked{parse(c.Before), parse(c.BeforeSensitive)}, marked{parse(c.After), parse(c.AfterSensitive)}}
}

func (m marked) isSensitive() bool { return m.marks.Type == gjson.True }

func holdsTrue(marks gjson.Result) bool {
	for _, part := range partsOf(marks) {
		if holdsTrue(part) {
			return true
		}
	}
	return marks.Type == gjson.True
}

// secretParts returns the outermost parts that are marked.
func (m marked) secretParts() []gjson.Result {
	if m.isSensitive() {
		return []gjson.Result{m.value}
	}
	var parts []gjson.Result
	for step, marks := range partsOf(m.marks) {
		if holdsTrue(marks) {
			parts = append(parts, m.step(step).secretParts()...)
		}
	}
	return parts
}

func (m marked) name() string { return m.value.Get("name").Str }

// position returns where a list has the entry of a name, or -1.
func (m marked) position(name string) int {
	for step, entry := range partsOf(m.value) {
		if name != "" && entry.Get("name").Str == name {
			return step.Index
		}
	}
	return -1
}

// step returns a part, which is sensitive if the whole is. An entry that cannot be found is sensitive if any is.
func (m marked) step(step value.Step) marked {
	if step.Kind == value.Entry {
		step = value.Step{Kind: value.Index, Index: m.position(step.Name)}
	}
	part := marked{partOf(m.value, step), partOf(m.marks, step)}
	if m.isSensitive() || step.Index < 0 && holdsTrue(m.marks) {
		part.marks = gjson.Result{Type: gjson.True}
	}
	return part
}

func (m marked) at(path value.Path) marked {
	for _, step := range path {
		m = m.step(step)
	}
	return m
}

// follow returns the path at which other has what m has at path. Entries with a
// name may have moved.
func (m marked) follow(path value.Path, other marked) value.Path {
	followed := slices.Clone(path)
	for i, step := range path {
		m = m.step(step)
		if step.Kind == value.Index {
			if position := other.position(m.name()); position >= 0 {
				followed[i].Index = position
			}
		}
		other = other.step(followed[i])
	}
	return followed
}

// hasPlaceFor reports whether the value has every part of a text that may be
// JSON. Terraform drops the mark of a part that a plan lacks.
func (m marked) hasPlaceFor(text string) bool {
	has := m.value.Exists()
	if m.value.Type != gjson.String && gjson.Valid(text) {
		for step, part := range partsOf(gjson.Parse(text)) {
			has = has && m.step(step).hasPlaceFor(part.Raw)
		}
	}
	return has
}

func partOf(whole gjson.Result, step value.Step) gjson.Result {
	for at, part := range partsOf(whole) {
		if at.Name == step.Name && at.Index == step.Index {
			return part
		}
	}
	return gjson.Result{}
}

// partsOf yields the entries of an object or an array.
func partsOf(whole gjson.Result) iter.Seq2[value.Step, gjson.Result] {
	return func(yield func(value.Step, gjson.Result) bool) {
		if whole.Type != gjson.JSON {
			return
		}
		whole.ForEach(func(key, part gjson.Result) bool {
			if whole.IsArray() {
				return yield(value.Step{Kind: value.Index, Index: int(key.Num)}, part)
			}
			return yield(value.Step{Kind: value.Key, Name: key.Str}, part)
		})
	}
}

// contentOf returns the strings and numbers in a value, and the keys of its objects.
func contentOf(whole gjson.Result) (texts, keys []string) {
	if whole.Type == gjson.String || whole.Type == gjson.Number {
		return []string{whole.String()}, nil
	}
	for step, part := range partsOf(whole) {
		partTexts, partKeys := contentOf(part)
		texts, keys = append(texts, partTexts...), append(keys, partKeys...)
		if step.Kind == value.Key {
			keys = append(keys, step.Name)
		}
	}
	return texts, keys
}

// contentOfText returns the text, and its content if it is JSON.
func contentOfText(text string) (texts, keys []string) {
	if gjson.Valid(text) {
		texts, keys = contentOf(gjson.Parse(text))
	}
	return append(texts, text), keys
}
