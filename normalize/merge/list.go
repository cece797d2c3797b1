package merge

import (
	"slices"
	"strings"

	"runshim/normalize/fieldpath"
)

// A Field is one entry of a list, as the user writes it.
type Field string

// Join returns fields with commas between them.
func Join(fields []Field) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = string(field)
	}
	return strings.Join(texts, ", ")
}

// A List is one allow, share, ignore or enforce list: a block in the provider's
// configuration or in .runshim.hcl, or an annotation.
type List struct {
	Mode   Mode
	Fields []Field
	// Except holds the fields that this list leaves out.
	Except []Field
	// Names, Types and Labels select resources. An empty one selects all.
	Names  []string
	Types  []string
	Labels map[string]string
	// File is empty where the list's place is not known.
	File string
	Line int
}

// CoversType reports whether the list can apply to resources of a type.
func (l List) CoversType(resourceType string) bool {
	return len(l.Types) == 0 || slices.Contains(l.Types, resourceType)
}

// Selects reports whether the list applies to a resource, given the value of its
// name argument and its configured labels.
func (l List) Selects(resourceType, name string, labels map[string]string) bool {
	for key, want := range l.Labels {
		if got, ok := labels[key]; !ok || !fieldpath.Match(want, got) {
			return false
		}
	}
	named := slices.ContainsFunc(l.Names, func(pattern string) bool { return fieldpath.Match(pattern, name) })
	return l.CoversType(resourceType) && (named || len(l.Names) == 0)
}
