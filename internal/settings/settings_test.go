package settings

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"runshim/normalize/merge"
)

const sample = `# Owned by the pipeline.
ignore {
  fields = ["image", "env.RELEASE"]
  names  = ["api-*"]
  types  = ["google_cloud_run_v2_service"]
}
ignore { fields = ["traffic"] }
disable = ["launch-stage"]
`

// tree makes a folder with files, and clears the variables that Load reads.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("RUNSHIM_CONFIG", "")
	t.Setenv("RUNSHIM_DISABLE", "")
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// including returns the settings of a block that includes these files of a folder.
func including(t *testing.T, dir string, names ...string) (Settings, error) {
	t.Helper()
	s, err := Load(dir)
	if err != nil {
		return s, err
	}
	list, _ := json.Marshal(append([]string{}, names...))
	return s.WithBlock(blockValue(t, "{ include = "+string(list)+" }"))
}

// included returns the settings of a block that includes a file with this text.
func included(t *testing.T, text string) (Settings, error) {
	t.Helper()
	return including(t, tree(t, map[string]string{FileName: text}), FileName)
}

func TestAFileMayHaveAnyEncoding(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain": sample, "Notepad": "\uFEFF" + crlf, "PowerShell": utf16,
		"Latin-1 comment": "# caf\xe9\n" + sample, "carriage returns": strings.ReplaceAll(sample, "\n", "\r"),
	} {
		t.Run(name, func(t *testing.T) {
			s, err := included(t, text)
			if err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprint(fieldsOf(s, "google_cloud_run_v2_service", "api-eu"), fieldsOf(s, "google_cloud_run_v2_service", "web"),
				fieldsOf(s, "google_cloud_run_service", "api-eu"), s.Disabled)
			if want := "[image env.RELEASE traffic] [traffic] [traffic] [launch-stage]"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestMistakesInAFile(t *testing.T) {
	for text, want := range map[string]string{
		"ignore {\n fields = [\n \"image\",\n \"imgae\"]\n}":              `.hcl:4: unknown field "imgae". Did you mean "image"?`,
		"\ndisable = [\"launch_stage\"]":                                  `.hcl:2: unknown rule "launch_stage". Did you mean "launch-stage"?`,
		"share {\n fields = []\n types = [\"google_cloud_run_v2_jb\"]\n}": `Did you mean "google_cloud_run_v2_job"?`,
		"allow {\n fields = []\n types = [\"google_pubsub_topic\"]\n}":    `.hcl:3: allow takes only Cloud Run's resource types, and "google_pubsub_topic" is not one: for any other type, use ignore`,
		"enforce {\n fields = []\n types = [\"google_pubsub_topic\"]\n}":  `.hcl:3: enforce takes only Cloud Run's`,
		"ignore {\n fields = []\n types = [\"pubsub_topic\"]\n}":          `.hcl:3: unknown resource type "pubsub_topic"`,
		"ignore {\n fields = []\n name = [\"a\"]\n}":                      `.hcl:3: Unsupported argument. An argument named "name" is not expected here. Did you mean "names"?`,
		"ignore {\n fields = []\n names = []\n}":                          `.hcl:3: names is empty`,
		"ignore {\n fields = []\n names = [\"a, b\"]\n}":                  `.hcl:3: "a, b" cannot match`,
		"ignore {\n fields = \"image\"\n}":                                `.hcl:2: fields must be a list`,
		"ignore {\n fields = [image]\n}":                                  `.hcl:2: each entry of fields must be plain text`,
		"ignore {\n fields = [null]\n}":                                   `.hcl:2: each entry of fields must be plain text`,
		"allow {\n fields = []\n labels = {}\n}":                          `.hcl:3: labels is empty`,
		"allow {\n fields = []\n labels = [\"env\"]\n}":                   `.hcl:3: labels must be a map`,
		"allow {\n fields = []\n labels = { env = prod }\n}":              `.hcl:3: each label must be plain text`,
		"allow {\n fields = []\n labels = { a = \"b\", a = \"c\" }\n}":    `.hcl:3: label "a" is given twice`,
		"share {\n fields = []\n except = [\"imgae\"]\n}":                 `.hcl:3: unknown field "imgae"`,
		`enforce { fields = ["image"] }`:                                  `.hcl:1: enforce needs names or labels`,
		"shared {}":                                                       `.hcl:1: Unsupported block type. Blocks of type "shared" are not expected here. Did you mean "share"?`,
		"\ninherit = \"yes\"":                                             `.hcl:2: inherit must be true or false`,
		"ignore {}":                                                       `.hcl:1: Missing required argument`,
		"\nignore {":                                                      `.hcl:2: Unclosed configuration block`,
		"disable = " + strings.Repeat("[", 100_000):                       `.hcl:1: Nested too deeply`,
		strings.Repeat("#", 1<<20+1):                                      `.hcl is larger than 1 MiB`,
	} {
		if _, err := included(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
	if _, err := including(t, tree(t, map[string]string{FileName + "/x": ""}), FileName); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder: got %v", err)
	}
}

func TestTheVariable(t *testing.T) {
	dir := tree(t, map[string]string{FileName: "broken {", "other.hcl": sample})
	t.Setenv("RUNSHIM_DISABLE", "all")
	if s, err := including(t, dir, FileName); err != nil || !s.AllDisabled() || s.UnnamedFile() != nil {
		t.Errorf("all must get past a broken file: %v", err)
	}
	t.Setenv("RUNSHIM_DISABLE", "ignore, Quantities")
	if s, err := including(t, dir, "other.hcl"); err != nil || !slices.Equal(s.Disabled, []string{"ignore", "quantities", "launch-stage"}) || len(s.Warnings) != 1 {
		t.Errorf("got %v, %q, %v", s.Disabled, s.Warnings, err)
	}
	t.Setenv("RUNSHIM_DISABLE", "ignor")
	if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), `RUNSHIM_DISABLE: unknown rule "ignor". Did you mean "ignore"?`) {
		t.Errorf("got %v", err)
	}
}

// FuzzParse checks that every refusal says where.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{sample, "ignore {", "disable = [1]", `ignore "x" {}`, "inherit = null", "share {\nfields = []\nlabels = { a = 1 }\n}", "disable = [\"${a}\"]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(FileName, []byte(text)); err != nil && !strings.HasPrefix(err.Error(), FileName+":") {
			t.Fatal(err)
		}
	})
}

// fieldsOf adds up the lists that select a resource.
func fieldsOf(s Settings, resourceType, name string) []merge.Field {
	var list []merge.Field
	for _, block := range s.Lists {
		if block.Selects(resourceType, name, nil) {
			list = append(list, block.Fields...)
		}
	}
	return list
}
