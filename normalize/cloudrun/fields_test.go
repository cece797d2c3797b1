package cloudrun

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"runshim/normalize/merge"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "[]",
		" Image ,ENV.Foo_*,\r\n\ttraffic,":     "[image env.Foo_* traffic]",
		"annotation.a.example/b, image.Proxy":  "[annotation.a.example/b image.Proxy]",
		"scaling\nbuild_config\nlabel.*,order": "[scaling build_config label.* order]",
		`*, Volume.data, labels["a b"], scaling.min_instance_count, template[0].containers[app].args`: `[* volume.data labels["a b"] scaling.min_instance_count template[0].containers[app].args]`,
	} {
		if list, err := ParseFields(text); err != nil || fmt.Sprint(list) != want {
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
		"volume":         `Did you mean "volume.*"?`,
		"volumes":        `Did you mean "volume.*"?`,
		"image.":         `lacks a name`,
		"order.env":      `takes no name`,
		"env.A env.B":    `separate fields with commas`,
		"env.A;env.B":    `separate fields with commas`,
		"env.A=1":        `separate fields with commas`,
	} {
		_, err := ParseFields("image, " + text)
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
		list, err := ParseFields(text)
		if err != nil {
			return
		}
		for _, field := range list {
			if strings.HasSuffix(string(field), ".") && !strings.Contains(string(field[:len(field)-1]), ".") || !slices.Contains(forms, string(field)) && namedForm(string(field)) != "" {
				t.Fatalf("%q gives %s with no name, which would cover everything", text, field)
			}
		}
		if again, err := ParseFields(merge.Join(list)); err != nil || !slices.Equal(again, list) {
			t.Fatalf("%q gives %v, and then %v, %v", text, list, again, err)
		}
	})
}
