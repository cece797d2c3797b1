// Package owner reads the allow, share and ignore lists, and says who owns a
// path of a resource.
package owner

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"runshim/normalize/suggest"
)

// A Kind is the word that an entry starts with.
type Kind string

// The kinds of entry.
const (
	Env           Kind = "env"
	Image         Kind = "image"
	Traffic       Kind = "traffic"
	Scaling       Kind = "scaling"
	Label         Kind = "label"
	AnnotationKey Kind = "annotation"
	BuildConfig   Kind = "build_config"
	Order         Kind = "order"
	Volume        Kind = "volume"
	// All is every setting of the live object.
	All Kind = "*"
	// Attribute is a path written as in ignore_changes. It starts with no word
	// of its own, and its Pattern is the whole entry.
	Attribute Kind = "attribute path"
)

// forms are the ways to write an entry. The part after a dot is the user's.
var forms = []string{
	"env.NAME", "image", "image.CONTAINER", "traffic", "scaling",
	"label.KEY", "annotation.KEY", "build_config", "order", "volume.NAME", "*",
}

// A Field is one entry. Pattern is empty where the entry has no name.
type Field struct {
	Kind    Kind
	Pattern string
}

// String returns the entry as a user writes it.
func (f Field) String() string {
	switch {
	case f.Pattern == "":
		return string(f.Kind)
	case f.Kind == Attribute:
		return f.Pattern
	}
	return string(f.Kind) + "." + f.Pattern
}

// A List is any number of entries. Lists add up by concatenation.
type List []Field

// Has reports whether any entry is of the kind.
func (l List) Has(kind Kind) bool {
	return slices.ContainsFunc(l, func(f Field) bool { return f.Kind == kind })
}

// KeepsValues reports whether the list hands over more than an order.
func (l List) KeepsValues() bool {
	return slices.ContainsFunc(l, func(f Field) bool { return f.Kind != Order })
}

// Text returns the list as Parse reads it.
func (l List) Text() string {
	entries := make([]string, len(l))
	for i, field := range l {
		entries[i] = field.String()
	}
	return strings.Join(entries, ", ")
}

// Parse reads entries separated by commas or line ends. The error names the
// entry at fault and says what to write; the caller adds where it stands.
func Parse(text string) (List, error) {
	var list List
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		field, err := parseField(entry)
		if err != nil {
			return nil, err
		}
		list = append(list, field)
	}
	return list, nil
}

func parseField(entry string) (Field, error) {
	word, pattern, dotted := strings.Cut(entry, ".")
	word = strings.ToLower(word)
	bare, named := slices.Contains(forms, word), namedForm(word)
	switch {
	case strings.ContainsFunc(quotedKey.ReplaceAllString(entry, ""), separates):
		return Field{}, fmt.Errorf("field %q holds a space, quote, semicolon or equals sign: separate fields with commas. %s", entry, validFields())
	case !bare && named == "", pattern != "" && slices.Contains(blockWords, Kind(word)):
		return parseAttribute(entry, word, pattern)
	case dotted && named == "":
		return Field{}, fmt.Errorf("field %q takes no name. Did you mean %q? %s", entry, word, validFields())
	case pattern == "" && (dotted || !bare):
		return Field{}, fmt.Errorf("field %q lacks a name: write %s, or %s.* for all. %s", entry, named, word, validFields())
	}
	return Field{Kind(word), pattern}, nil
}

// blockWords are also the names of blocks, so an attribute path can start with one.
var blockWords = []Kind{Traffic, Scaling, BuildConfig}

// parseAttribute checks a path's form, and refuses a misspelt word of forms.
// Whether the path exists depends on the pinned provider's schema.
func parseAttribute(entry, word, rest string) (Field, error) {
	steps, ok := parseSteps(entry)
	hint := didYouMean(word, rest)
	if ok && (hint == "" || slices.Contains([]string{"labels", "annotations"}, steps[0].Text) || slices.Contains(blockWords, Kind(steps[0].Text))) {
		return Field{Attribute, entry}, nil
	}
	return Field{}, fmt.Errorf("unknown field %q. %s%s", entry, hint, validFields())
}

// separates reports whether r is one that people put between entries by
// mistake. Inside a name it would match nothing, and do so silently.
func separates(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(`;="'`, r)
}

func namedForm(word string) string {
	for _, form := range forms {
		if strings.HasPrefix(form, word+".") {
			return form
		}
	}
	return ""
}

func didYouMean(word, pattern string) string {
	var words []string
	for _, form := range forms {
		if w, _, _ := strings.Cut(form, "."); Kind(w) != All {
			words = append(words, w)
		}
	}
	closest, ok := suggest.Closest(word, words)
	if !ok {
		return ""
	}
	return fmt.Sprintf("Did you mean %q? ", Field{Kind(closest), pattern})
}

func validFields() string {
	return "The valid fields are " + strings.Join(forms, ", ") + ", or an attribute path as in ignore_changes"
}
