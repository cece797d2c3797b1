package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

// A pathEntry is an attribute path in a file. Only upstream's schema can say
// whether it is spelt right.
type pathEntry struct {
	field owner.Field
	place hcl.Range
	// types are those of the entry's block. None means all.
	types []string
}

func (f *file) parseFields(text string, place hcl.Range, types []string) (owner.List, error) {
	list, err := owner.Parse(text)
	for _, field := range list {
		if field.Kind == owner.Attribute {
			f.paths = append(f.paths, pathEntry{field, place, types})
		}
		if strings.ContainsFunc(field.Pattern, func(r rune) bool { return !unicode.IsPrint(r) }) {
			f.warn(place, "field %+q holds an invisible character, so it matches nothing: type it again.", field)
		}
	}
	return list, err
}

// HasPaths reports whether ValidatePaths has anything to do.
func (s Settings) HasPaths() bool { return len(s.paths) > 0 }

// ValidatePaths returns an error for each attribute path that none of the
// pinned providers has. Each schema is one provider's Cloud Run types by name.
func (s Settings) ValidatePaths(schemas ...map[string]cty.Type) error {
	var faults []error
	for _, entry := range s.paths {
		if err := entry.validate(schemas); err != nil {
			faults = append(faults, at(entry.place, err))
		}
	}
	if faults == nil {
		return nil
	}
	return fmt.Errorf("%w\n\nPaths are checked against the provider version that this root module pins. "+
		"Put a path that only other versions have in a %s of the root modules that pin them, with inherit = true", errors.Join(faults...), FileName)
}

// validate passes over a block whose types no pin has: in a shared file, it is
// there for other root modules.
func (e pathEntry) validate(schemas []map[string]cty.Type) error {
	var err error
	for _, schema := range schemas {
		types := maps.Clone(schema)
		maps.DeleteFunc(types, func(name string, _ cty.Type) bool { return e.types != nil && !slices.Contains(e.types, name) })
		if len(types) == 0 {
			continue
		}
		if err = owner.Validate(owner.List{e.field}, types); err == nil {
			return nil
		}
	}
	if err != nil && e.types != nil {
		return fmt.Errorf("for %s: %w", strings.Join(e.types, " and "), err)
	}
	return err
}
