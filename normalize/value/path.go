package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// A StepKind says what a step of a path selects.
type StepKind int

// The kinds of step.
const (
	// Attr is an attribute or a kind of nested block.
	Attr StepKind = iota
	// Index is a position in a list. A single block is a list of one.
	Index
	// Entry is an entry of a keyed list, by its key.
	Entry
	// Key is a key of a map.
	Key
)

// A Step leads from a value to one of its parts.
type Step struct {
	Kind  StepKind `json:"kind,omitempty"`
	Name  string   `json:"name,omitempty"`
	Index int      `json:"index,omitempty"`
}

// A Path names a part of a resource. The empty path is the resource itself.
type Path []Step

// To reads a path such as "template.0.containers".
func To(dotted string) Path { return Path{}.To(dotted) }

// To extends a path by attributes and positions, such as "resources.0.limits".
func (p Path) To(dotted string) Path {
	p = slices.Clip(p)
	for part := range strings.SplitSeq(dotted, ".") {
		if part[0] >= '0' && part[0] <= '9' {
			i, _ := strconv.Atoi(part)
			p = append(p, Step{Kind: Index, Index: i})
		} else {
			p = append(p, Step{Kind: Attr, Name: part})
		}
	}
	return p
}

// Join extends a path by steps.
func (p Path) Join(steps ...Step) Path { return append(slices.Clip(p), steps...) }

// Entry extends the path of a keyed list by an entry's key.
func (p Path) Entry(key string) Path { return p.Join(Step{Kind: Entry, Name: key}) }

// Key extends the path of a map by a key.
func (p Path) Key(key string) Path { return p.Join(Step{Kind: Key, Name: key}) }

// Parent returns the path without its last step.
func (p Path) Parent() Path { return p[:len(p)-1] }

// Last returns the last step, or the zero Step for the empty path.
func (p Path) Last() Step {
	if len(p) == 0 {
		return Step{}
	}
	return p[len(p)-1]
}

// Attribute returns the name of the last attribute on the path: "limits" for a
// limit, "env" for a variable.
func (p Path) Attribute() string {
	for _, step := range slices.Backward(p) {
		if step.Kind == Attr {
			return step.Name
		}
	}
	return ""
}

// Equal reports whether two paths have the same steps.
func (p Path) Equal(other Path) bool { return slices.Equal(p, other) }

// String returns the form in which the record holds a path:
// template.containers[app].env[MODE]. The first position of a list is not
// written. It holds the user's keys, so it is never printed: see Describe.
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step.Kind == Attr && i == 0:
			b.WriteString(step.Name)
		case step.Kind == Attr:
			b.WriteString("." + step.Name)
		case step.Kind != Index:
			b.WriteString("[" + step.Name + "]")
		case step.Index > 0:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		}
	}
	return b.String()
}

// StepTo returns the step from a value to its part at a position.
func (v *Value) StepTo(position int) Step {
	switch key := v.parts[position].key; {
	case v.ty.IsObjectType():
		return Step{Kind: Attr, Name: key}
	case v.ty.IsMapType():
		return Step{Kind: Key, Name: key}
	case key != "":
		return Step{Kind: Entry, Name: key}
	}
	return Step{Kind: Index, Index: position}
}

// ByPosition returns a path with the position in v of each list entry that it
// names. It ends at a list that lacks the entry. The entries of a set keep
// their keys, as Terraform does not compare them by position.
func (v *Value) ByPosition(path Path) Path {
	out := make(Path, 0, len(path))
	for _, step := range path {
		if step.Kind == Entry && !v.Type().IsSetType() {
			step = Step{Kind: Index, Index: v.Position(step.Name)}
			if step.Index < 0 {
				break
			}
		}
		out, v = append(out, step), v.Step(step)
	}
	return out
}

// Describe writes a path of v for people, as Terraform would:
// template[0].containers[0].image. Map keys and the names of entries are the
// user's data and may be secret, so it holds none.
func (v *Value) Describe(path Path) string {
	if path.Last().Kind == Entry {
		path = path.Parent()
	}
	var b strings.Builder
	for _, step := range v.ByPosition(path) {
		switch step.Kind {
		case Attr:
			b.WriteString("." + step.Name)
		case Index:
			b.WriteString("[" + strconv.Itoa(step.Index) + "]")
		default:
			return strings.TrimPrefix(b.String(), ".")
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// TypeIn returns the type that the step leads to from another, if that has such a part.
func (s Step) TypeIn(ty cty.Type) (cty.Type, bool) {
	switch {
	case s.Kind == Attr && ty.IsObjectType() && ty.HasAttribute(s.Name):
		return ty.AttributeType(s.Name), true
	case s.Kind == Key && ty.IsMapType(), (s.Kind == Index || s.Kind == Entry) && (ty.IsListType() || ty.IsSetType()):
		return ty.ElementType(), true
	}
	return cty.NilType, false
}

// TypeAt returns the type that the pinned schema gives a path, if it has it.
func (v *Value) TypeAt(path Path) (ty cty.Type, ok bool) {
	ty, ok = v.Type(), true
	for i := 0; ok && i < len(path); i++ {
		ty, ok = path[i].TypeIn(ty)
	}
	return ty, ok
}

// CanHave reports whether the pinned schema has a path.
func (v *Value) CanHave(path Path) bool {
	_, ok := v.TypeAt(path)
	return ok
}
