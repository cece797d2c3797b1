package fieldpath

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/suggest"
	"runshim/normalize/value"
)

// Resolve returns the places that a path names in a type, and false if the type
// lacks them. A list of blocks with no position stands for each of its entries.
func (words Words) Resolve(ty cty.Type) (Pattern, bool) {
	pattern, rest, _ := words.follow(ty)
	return pattern, len(rest) == 0
}

// follow goes as far into a type as it can. It returns the words that are left,
// and the type at which it ended.
func (words Words) follow(ty cty.Type) (pattern Pattern, rest Words, end cty.Type) {
	for rest = words; len(rest) > 0; {
		step, used := value.Step{Kind: value.Attr, Name: rest[0].Text}, 1
		position, isPosition := rest[0].Position()
		switch {
		case ty.IsObjectType() && ty.HasAttribute(step.Name) && !rest[0].Bracketed:
		case ty.IsMapType():
			step, used = rest.key()
		case isPosition && (ty.IsListType() || value.HoldsBlocks(ty)):
			step = value.Step{Kind: value.Index, Index: position}
		case value.HoldsBlocks(ty) && rest[0].Bracketed:
			step.Kind = value.Entry
		case value.HoldsBlocks(ty):
			step, used = value.Step{Kind: value.Entry, Name: "*"}, 0
		default:
			return pattern, rest, ty
		}
		ty, _ = step.TypeIn(ty)
		pattern, rest = append(pattern, step), rest[used:]
	}
	return pattern, nil, ty
}

// key returns the key of a map that the words start with, and how many of them
// spell it: one in brackets, or any number joined by dots.
func (words Words) key() (step value.Step, used int) {
	if used = slices.IndexFunc(words, func(w Word) bool { return w.Bracketed }); used < 0 {
		used = len(words)
	}
	if used == 0 {
		return value.Step{Kind: value.Key, Name: words[0].Text}, 1
	}
	return value.Step{Kind: value.Key, Name: words[:used].String()}, used
}

// A Mistake says where a path leaves the types that it was held to.
type Mistake struct {
	// Known is the start of the path that one of the types has, and Choices are the
	// attributes that could come next.
	Known   Words
	Choices []string
	// Likely is the path that was probably meant, if there is one.
	Likely Words
}

// Check returns nil if any of the types has the path.
func (words Words) Check(types ...cty.Type) *Mistake {
	m := words.furthest(types)
	if len(m.Known) == len(words) {
		return nil
	}
	m.Likely = words.repair(m, types)
	return &m
}

// Suggestion returns a question and a space, or "" if nothing is likely.
func (m *Mistake) Suggestion() string {
	if m.Likely == nil {
		return ""
	}
	return fmt.Sprintf("Did you mean %q? ", m.Likely)
}

// Advice says what to write instead.
func (m *Mistake) Advice() string {
	switch choices := strings.Join(m.Choices, ", "); {
	case len(m.Known) == 0:
		return fmt.Sprintf("%sThe valid attributes are %s.", m.Suggestion(), choices)
	case choices != "":
		return fmt.Sprintf("%sThe valid attributes of %s are %s.", m.Suggestion(), m.Known, choices)
	}
	return fmt.Sprintf("Did you mean %q? It has no parts that a list can name.", m.Known)
}

// furthest follows a path in every type, and joins the ends that got furthest.
func (words Words) furthest(types []cty.Type) Mistake {
	var best Mistake
	for _, ty := range types {
		_, rest, end := words.follow(ty)
		known := words[:len(words)-len(rest)]
		if len(known) > len(best.Known) {
			best = Mistake{Known: known}
		}
		if len(known) == len(best.Known) && end.IsObjectType() {
			best.Choices = slices.AppendSeq(best.Choices, maps.Keys(end.AttributeTypes()))
		}
	}
	slices.Sort(best.Choices)
	best.Choices = slices.Compact(best.Choices)
	return best
}

// repair tries to respell the word that failed, and then to put the fewest blocks before it.
func (words Words) repair(m Mistake, types []cty.Type) Words {
	rest := words[len(m.Known):]
	if text, ok := suggest.Closest(rest[0].Text, m.Choices); ok {
		return slices.Concat(m.Known, Words{{Text: text}}, rest[1:])
	}
	for queue := []Words{m.Known}; len(queue) > 0; queue = queue[1:] {
		block := slices.Clip(queue[0])
		// No block has an attribute of this name, so the choices are all that it has.
		for _, name := range append(block, Word{Text: "?"}).furthest(types).Choices {
			if path := slices.Concat(block, rest); name == rest[0].Text && len(path.furthest(types).Known) == len(path) {
				return path
			}
			queue = append(queue, append(block, Word{Text: name}))
		}
	}
	return nil
}
