package ignorechanges

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// everything is the field that stands for ignore_changes = all.
const everything merge.Field = "*"

// everyEntry is the step into a list for which a field gives no position.
var everyEntry = value.Step{Kind: value.Entry, Name: "*"}

// ErrInsideSet says that a field leads into a set, whose entries have no address.
var ErrInsideSet = errors.New("a path cannot lead into a set")

// Validate returns an error that says what to write, unless a resource type has the field.
func Validate(field merge.Field, resource cty.Type) error {
	_, err := patternIn(resource, field)
	return err
}

// patternsIn returns the patterns of those fields that the type has.
func patternsIn(resource cty.Type, fields []merge.Field) []fieldpath.Pattern {
	var patterns []fieldpath.Pattern
	for _, field := range fields {
		if pattern, err := patternIn(resource, field); err == nil {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func patternIn(resource cty.Type, field merge.Field) (fieldpath.Pattern, error) {
	if field == everything {
		return fieldpath.Pattern{}, nil
	}
	words, wellFormed := fieldpath.Parse(string(field))
	if !wellFormed {
		return nil, fmt.Errorf(`field %q is no attribute path. Give each path a string of its own, as in ["description", "labels[\"team-*\"]"], or write "*" for all`, field)
	}
	for n := 1; n < len(words); n++ {
		if start, ok := words[:n].Resolve(resource); ok && typeAt(resource, start).IsSetType() {
			return nil, fmt.Errorf("field %q: %w, since its entries have no key or position. List the whole of it: %q", field, ErrInsideSet, words[:n])
		}
	}
	pattern, ok := words.Resolve(resource)
	if !ok {
		return nil, fmt.Errorf("unknown field %q. %s", field, words.Check(resource).Advice())
	}
	for _, step := range pattern {
		if step.Kind == value.Entry && step != everyEntry {
			return nil, fmt.Errorf("field %q: the blocks of this type go by position, not by name. Write [0] for the first, or no brackets for all", field)
		}
	}
	return pattern, nil
}

// typeAt returns the type at the end of a pattern that was resolved against ty.
func typeAt(ty cty.Type, pattern fieldpath.Pattern) cty.Type {
	for _, step := range pattern {
		ty, _ = step.TypeIn(ty)
	}
	return ty
}
