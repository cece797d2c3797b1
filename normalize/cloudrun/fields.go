package cloudrun

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/suggest"
)

// The fields that are a word alone.
const (
	Image       merge.Field = "image"
	Traffic     merge.Field = "traffic"
	Scaling     merge.Field = "scaling"
	BuildConfig merge.Field = "build_config"
	Order       merge.Field = "order"
	// All is every setting of the live object.
	All merge.Field = "*"
)

// forms are the ways to write a field, beside an attribute path. The part after a dot is the user's.
var forms = []string{
	"env.NAME", "image", "image.CONTAINER", "traffic", "scaling",
	"label.KEY", "annotation.KEY", "build_config", "order", "volume.NAME", "*",
}

// FieldForms returns the ways to write a field, beside an attribute path.
func FieldForms() []string { return slices.Clone(forms) }

var (
	validFields = "The valid fields are " + strings.Join(forms, ", ") + ", or an attribute path as in ignore_changes"
	quotedKey   = regexp.MustCompile(`\["[^"]+"\]`)
)

// ParseFields reads fields separated by commas or line ends. The error names the
// field at fault and says what to write; the caller adds where it stands.
func ParseFields(text string) ([]merge.Field, error) {
	var fields []merge.Field
	for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		field, err := parseField(entry)
		if err != nil {
			return nil, fmt.Errorf("%w%s", err, validFields)
		}
		fields = append(fields, field)
	}
	return fields, nil
}

func parseField(entry string) (merge.Field, error) {
	word, name, dotted := strings.Cut(entry, ".")
	word = strings.ToLower(word)
	bare, named := slices.Contains(forms, word), namedForm(word)
	switch {
	case strings.ContainsFunc(quotedKey.ReplaceAllString(entry, ""), separates):
		return "", fmt.Errorf("field %q holds a space, quote, semicolon or equals sign: separate fields with commas. ", entry)
	case !bare && named == "", name != "" && isBlockName(word):
		return merge.Field(entry), checkPathForm(entry, word, name)
	case dotted && named == "":
		return "", fmt.Errorf("field %q takes no name. Did you mean %q? ", entry, word)
	case name == "" && (dotted || !bare):
		return "", fmt.Errorf("field %q lacks a name: write %s, or %s.* for all. Did you mean %q? ", entry, named, word, word+".*")
	case dotted:
		return merge.Field(word + "." + name), nil
	}
	return merge.Field(word), nil
}

// isBlockName reports whether a word of forms can also start an attribute path.
func isBlockName(word string) bool {
	return slices.Contains([]merge.Field{Traffic, Scaling, BuildConfig}, merge.Field(word))
}

// checkPathForm refuses a malformed path, and a misspelt word of forms. Whether
// the path exists depends on the pinned provider's schema.
func checkPathForm(entry, word, name string) error {
	var known []string
	for _, form := range forms[:len(forms)-1] {
		known = append(known, strings.Split(form, ".")[0])
	}
	path, wellFormed := fieldpath.Parse(entry)
	meant, misspelt := suggest.Closest(word, known)
	switch {
	case wellFormed && (!misspelt || path[0].Text == "labels" || path[0].Text == "annotations" || isBlockName(path[0].Text)):
		return nil
	case !misspelt:
		return fmt.Errorf("unknown field %q. ", entry)
	case name != "":
		meant += "." + name
	case !slices.Contains(forms, meant):
		meant += ".*"
	}
	return fmt.Errorf("unknown field %q. Did you mean %q? ", entry, meant)
}

// separates reports whether r is one that people put between fields by
// mistake. Inside a name it would match nothing, and do so silently.
func separates(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`;="'`, r) }

func namedForm(word string) string {
	for _, form := range forms {
		if strings.HasPrefix(form, word+".") {
			return form
		}
	}
	return ""
}

// IsPath reports whether a field is an attribute path, which only the pinned schema can check.
func IsPath(field merge.Field) bool {
	word, _, _ := strings.Cut(string(field), ".")
	return !slices.Contains(forms, string(field)) && namedForm(word) == ""
}

// ValidateFields returns an error for the first attribute path that none of the
// resource types has. The error says what to write; the caller adds where it stands.
func ValidateFields(fields []merge.Field, types map[string]cty.Type) error {
	for _, field := range fields {
		if !IsPath(field) {
			continue
		}
		path, _ := fieldpath.Parse(string(field))
		switch mistake := path.Check(slices.Collect(maps.Values(types))...); {
		case mistake == nil:
		case len(mistake.Known) == 0:
			return fmt.Errorf("unknown field %q. %s%s", field, mistake.Suggestion(), validFields)
		default:
			return fmt.Errorf("unknown field %q. %s", field, mistake.Advice())
		}
	}
	return nil
}
