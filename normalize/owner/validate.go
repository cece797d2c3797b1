package owner

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/suggest"
)

// Validate returns an error for the first attribute path in the list that none
// of the resource types has. The error says what to write; the caller adds where
// the list stands.
func Validate(list List, types map[string]cty.Type) error {
	for _, field := range list {
		if field.Kind != Attribute {
			continue
		}
		steps, _ := parseSteps(field.Pattern)
		if end := furthest(steps, types); end.followed < len(steps) {
			return fmt.Errorf("unknown field %q. %s", field.Pattern, advise(steps, end, types))
		}
	}
	return nil
}

// A pathEnd is how far a path leads into a type.
type pathEnd struct {
	// followed counts the steps that the type has.
	followed int
	// choices are the attributes that could come next.
	choices []string
}

// furthest follows a path in every type, and merges the ends that got furthest.
func furthest(steps []step, types map[string]cty.Type) pathEnd {
	var best pathEnd
	for _, ty := range types {
		switch end := follow(steps, ty); {
		case end.followed > best.followed:
			best = end
		case end.followed == best.followed:
			best.choices = append(best.choices, end.choices...)
		}
	}
	slices.Sort(best.choices)
	best.choices = slices.Compact(best.choices)
	return best
}

func follow(steps []step, ty cty.Type) pathEnd {
	for i, next := range steps {
		if isBlocks(ty) {
			if ty = ty.ElementType(); picksBlock(next) {
				continue
			}
		}
		switch {
		case ty.IsMapType():
			return pathEnd{followed: i + keyLength(steps[i:])}
		case !ty.IsObjectType():
			return pathEnd{followed: i}
		case next.Bracketed || !ty.HasAttribute(next.Text):
			return pathEnd{i, slices.Collect(maps.Keys(ty.AttributeTypes()))}
		}
		ty = ty.AttributeType(next.Text)
	}
	return pathEnd{followed: len(steps)}
}

func isBlocks(ty cty.Type) bool {
	return (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
}

// picksBlock reports whether the step is [N], [NAME] or .N.
func picksBlock(s step) bool { return s.Bracketed || strings.Trim(s.Text, "0123456789") == "" }

// keyLength counts the steps that make a map's key: one in brackets, or any
// number joined by dots.
func keyLength(steps []step) int {
	if bracket := slices.IndexFunc(steps, func(s step) bool { return s.Bracketed }); bracket >= 0 {
		return max(bracket, 1)
	}
	return len(steps)
}

// advise says what could be meant by a path that ends too soon.
func advise(steps []step, end pathEnd, types map[string]cty.Type) string {
	known := spell(steps[:end.followed])
	if len(end.choices) == 0 && known != "" {
		return fmt.Sprintf("Did you mean %q? It has no parts that a list can name.", known)
	}
	valid := fmt.Sprintf("The valid attributes of %s are %s.", known, strings.Join(end.choices, ", "))
	if known == "" {
		valid = validFields() + "."
	}
	if likely := likelyPath(steps, end, types); likely != "" {
		return fmt.Sprintf("Did you mean %q? %s", likely, valid)
	}
	return valid
}

// likelyPath tries two repairs of the step that failed: respelling it, and
// putting in the fewest blocks before it.
func likelyPath(steps []step, end pathEnd, types map[string]cty.Type) string {
	known, rest := steps[:end.followed], steps[end.followed:]
	if word, ok := suggest.Closest(rest[0].Text, end.choices); ok {
		return spell(slices.Concat(known, []step{{Text: word}}, rest[1:]))
	}
	for queue := [][]step{known}; len(queue) > 0; queue = queue[1:] {
		block := queue[0]
		for _, name := range attributesOf(block, types) {
			if path := slices.Concat(block, rest); name == rest[0].Text && furthest(path, types).followed == len(path) {
				return spell(path)
			}
			queue = append(queue, append(slices.Clip(block), step{Text: name}))
		}
	}
	return ""
}

// attributesOf returns the attributes of the block at a path. A map or a value has none.
func attributesOf(path []step, types map[string]cty.Type) []string {
	return furthest(append(slices.Clip(path), step{Text: "?"}), types).choices
}

// spell writes steps as a path.
func spell(steps []step) string {
	var path strings.Builder
	for _, s := range steps {
		if s.Bracketed {
			path.WriteString("[" + s.Text + "]")
		} else {
			path.WriteString("." + s.Text)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
