package settings

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/suggest"
)

// mayBeSensitive reports whether Terraform has evaluated the entry. It may then come
// from a sensitive variable, which a provider is not told, so no message may quote it.
func (e entry) mayBeSensitive() bool { return e.place.path != nil }

// String returns what a message calls the entry.
func (e entry) String() string {
	if e.mayBeSensitive() {
		return fmt.Sprintf("(entry %d)", e.number)
	}
	return strconv.QuoteToASCII(strings.TrimSpace(e.text))
}

// unknownField says that an entry is no field, in words that are all runshim's own.
func unknownField(e entry) error {
	given, _, _ := strings.Cut(strings.TrimSpace(e.text), ".")
	forms, hint := cloudrun.FieldForms(), ""
	for _, form := range forms {
		word, _, _ := strings.Cut(form, ".")
		if _, near := suggest.Closest(given, []string{word}); near && hint == "" {
			hint = fmt.Sprintf("Did you mean %q? ", form)
		}
	}
	return fmt.Errorf("unknown field %s. %sThe valid fields are %s, or an attribute path as in ignore_changes",
		e, hint, strings.Join(forms, ", "))
}

// unknownPath says where a path leaves the types, in words that are all the schema's.
func unknownPath(f placedField, types []cty.Type) error {
	words, wellFormed := fieldpath.Parse(string(f.field))
	if !wellFormed {
		return fmt.Errorf("field %s is no attribute path. Give each path a string of its own", f.entry)
	}
	switch mistake := words.Check(types...); {
	case mistake == nil:
		return fmt.Errorf("field %s names a block, and the blocks of this type go by position. "+
			"Write [0] for the first, or no brackets for all", f.entry)
	case len(mistake.Choices) == 0:
		return fmt.Errorf("unknown field %s. End the path after its part %d", f.entry, len(mistake.Known))
	default:
		return fmt.Errorf("unknown field %s: part %d of the path is no attribute. %s", f.entry, len(mistake.Known)+1,
			suggest.Hint(words[len(mistake.Known)].Text, "attributes there", mistake.Choices))
	}
}
