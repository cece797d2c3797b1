package owner

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "[]",
		" Image ,ENV.Foo_*,\r\n\ttraffic,":     "[image env.Foo_* traffic]",
		"annotation.a.example/b, image.Proxy":  "[annotation.a.example/b image.Proxy]",
		"scaling\nbuild_config\nlabel.*,order": "[scaling build_config label.* order]",
		`*, Volume.data, labels["a b"], scaling.min_instance_count, template[0].containers[app].args`: `[* volume.data labels["a b"] scaling.min_instance_count template[0].containers[app].args]`,
	} {
		if list, err := Parse(text); err != nil || fmt.Sprint(list) != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, list, err, want)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"imgae":          `unknown field "imgae". Did you mean "image"?`,
		"lable.team":     `Did you mean "label.team"?`,
		"build-config":   `Did you mean "build_config"?`,
		"template..args": `unknown field "template..args". The valid`,
		"template[0":     `unknown field "template[0". The valid`,
		"env":            `write env.NAME, or env.* for all`,
		"image.":         `lacks a name`,
		"order.env":      `takes no name`,
		"env.A env.B":    `separate fields with commas`,
		"env.A;env.B":    `separate fields with commas`,
		"env.A=1":        `separate fields with commas`,
	} {
		_, err := Parse("image, " + text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "The valid fields are env.NAME, image,") {
			t.Errorf("Parse(%q): got %v, want %s", text, err, want)
		}
	}
}

// FuzzParse checks that a list reads back as itself.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"image, env.A*", "ENV.a.b,\r\n order", "imgae", "env.", ",,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := Parse(text)
		if err != nil {
			return
		}
		var entries []string
		for _, field := range list {
			if field.Pattern == "" && !slices.Contains(forms, string(field.Kind)) {
				t.Fatalf("%q gives %s with no name, which would cover everything", text, field.Kind)
			}
			entries = append(entries, field.String())
		}
		if again, err := Parse(strings.Join(entries, ",")); err != nil || !slices.Equal(again, list) {
			t.Fatalf("%q gives %v, and then %v, %v", text, list, again, err)
		}
	})
}

// FuzzMatch holds Match to a regular expression.
func FuzzMatch(f *testing.F) {
	for _, seed := range [][2]string{{"a*a", "a"}, {"*", ""}, {"a*/b*", "ax/y/b"}, {"a.c", "abc"}, {"**a", "ba"}, {"a", "ab"}, {"*b*b", "b"}} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		expr, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `.*`) + `$`)
		if err == nil && utf8.ValidString(name) && Match(pattern, name) != expr.MatchString(name) {
			t.Fatalf("Match(%q, %q) = %v", pattern, name, Match(pattern, name))
		}
	})
}
