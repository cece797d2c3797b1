package status

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"runshim/normalize/value"
)

// A marked is a value from `show -json` with its marks, which have the value's
// shape and are true where it is sensitive. Terraform marks a set as a whole.
type marked struct{ value, marks gjson.Result }

func newMarked(value, marks json.RawMessage) marked {
	return marked{gjson.ParseBytes(value), gjson.ParseBytes(marks)}
}

func (m marked) isSensitive() bool    { return m.marks.Type == gjson.True }
func (m marked) holdsSensitive() bool { return holdsTrue(m.marks) }

func holdsTrue(marks gjson.Result) bool {
	found := marks.Type == gjson.True
	if marks.Type == gjson.JSON {
		marks.ForEach(func(_, part gjson.Result) bool { found = holdsTrue(part); return !found })
	}
	return found
}

func (m marked) name() string { return m.value.Get("name").Str }

// step returns a part, which is sensitive if the whole is.
func (m marked) step(step value.Step) marked {
	if step.Kind == value.Entry {
		position := m.position(step.Name)
		if position < 0 {
			return marked{marks: m.marks}.orAnyPart()
		}
		step = value.Step{Kind: value.Index, Index: position}
	}
	part := marked{partOf(m.value, step), partOf(m.marks, step)}
	if m.isSensitive() {
		part.marks = m.marks
	}
	return part
}

// orAnyPart returns a value that is sensitive if any part of m is.
func (m marked) orAnyPart() marked {
	if m.holdsSensitive() {
		m.marks = gjson.Result{Type: gjson.True}
	}
	return m
}

func partOf(whole gjson.Result, step value.Step) gjson.Result {
	if step.Kind != value.Index {
		return whole.Map()[step.Name]
	}
	if elements := whole.Array(); whole.IsArray() && step.Index < len(elements) {
		return elements[step.Index]
	}
	return gjson.Result{}
}

// position returns where a list has the entry of a name, or -1.
func (m marked) position(name string) int {
	return slices.IndexFunc(m.value.Array(), func(entry gjson.Result) bool { return name != "" && entry.Get("name").Str == name })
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
		if position := other.position(m.name()); step.Kind == value.Index && position >= 0 {
			followed[i].Index = position
		}
		other = other.step(followed[i])
	}
	return followed
}

// marksName reports whether a name or a key on the way to path may be sensitive.
func (m marked) marksName(path value.Path) bool {
	for _, step := range path {
		if m.isSensitive() {
			return true
		}
		m = m.step(step)
		if (step.Kind == value.Index || step.Kind == value.Entry) && m.step(value.Step{Name: "name"}).isSensitive() {
			return true
		}
	}
	return false
}

// hasPlaceFor reports whether the value has every part of a text that may be
// JSON. Terraform drops the mark of a part that a plan lacks.
func (m marked) hasPlaceFor(text string) bool {
	if m.value.Type != gjson.String && gjson.Valid(text) {
		return hasParts(m.value, gjson.Parse(text))
	}
	return m.value.Exists()
}

func hasParts(whole, model gjson.Result) bool {
	has := whole.Exists()
	for step, part := range partsOf(model) {
		has = has && hasParts(partOf(whole, step), part)
	}
	return has
}

// partsOf returns the entries of an object or an array.
func partsOf(whole gjson.Result) map[value.Step]gjson.Result {
	parts := map[value.Step]gjson.Result{}
	for key, part := range whole.Map() {
		parts[value.Step{Kind: value.Key, Name: key}] = part
	}
	if whole.IsArray() {
		for i, part := range whole.Array() {
			parts[value.Step{Kind: value.Index, Index: i}] = part
		}
	}
	return parts
}

// asConfigured returns the path of the label or annotation from which upstream
// fills effective_labels and its like. Only that one is marked.
func asConfigured(path value.Path) value.Path {
	path = slices.Clone(path)
	for i, step := range path {
		if step.Kind == value.Attr {
			path[i].Name = strings.TrimPrefix(strings.TrimPrefix(step.Name, "effective_"), "terraform_")
		}
	}
	return path
}

// isDefaultLabel reports whether a path is that of one of the provider's default
// labels. Terraform passes no mark from a provider block to a resource.
func (m marked) isDefaultLabel(path value.Path) bool {
	if len(path) < 2 || asConfigured(path)[len(path)-2].Name != "labels" {
		return false
	}
	block, key := m.at(path[:len(path)-2]).value, path.Last().Name
	return block.Get("terraform_labels").Map()[key].Exists() && !block.Get("labels").Map()[key].Exists()
}
