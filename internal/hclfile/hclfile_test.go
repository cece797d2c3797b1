package hclfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each of these makes HCL's parser or evaluator recurse once for each repetition.
func TestDeepNestingIsRefusedWithItsPlace(t *testing.T) {
	for _, c := range []struct{ name, start, open, middle, close, end string }{
		{"a.tf", "a = ", "[", "", "]", ""},
		{"a.tf", "a = ", `["]", `, "1", "]", ""},
		{"a.tf", "a = ", "f(", "", ")", ""},
		{"a.tf", "a = ", "{ a = ", "1", "}", ""},
		{"a.tf", "a = ", `"${`, "1", `}"`, ""},
		{"a.tf", `a = "`, "%{if true}", "", "%{endif}", `"`},
		{"a.tf", "a = ", "!", "true", "", ""},
		{"a.tf", "a = ", "true ? 1 : ", "1", "", ""},
		{"a.tf", "a = ", "1 == ", "1", "", ""},
		{"a.tf", "a = ", "true || ", "true", "", ""},
		{"a.tf", "a = b", "[c]", "", "", ""},
		{"a.tf", "a = (1", "\n+ 1", "", "", ")"},
		{"a.tf", "a = {for k in [] : k => ", "-\n", "1", "", "}"},
		{"a.tf", "", "b {\n", "", "}\n", ""},
		{"a.tf.json", `{"a": `, "[", "", "]", "}"},
		{"a.tf.json", `{"a": "${`, "(", "1", ")", `}"}`},
	} {
		for n, refused := range map[int]bool{100: false, 20_000: true} {
			text := c.start + strings.Repeat(c.open, n) + c.middle + strings.Repeat(c.close, n) + c.end + "\n"
			_, diags := Parse(c.name, []byte(text))
			said := diags.Error()
			if named := strings.HasPrefix(said, c.name+":") && strings.Contains(said, "1000 levels"); diags.HasErrors() != refused || named != refused {
				t.Errorf("%d times %q: %s", n, c.open, said)
			}
		}
	}
}

func TestLongFilesAreNotDeep(t *testing.T) {
	for _, c := range [][3]string{
		{"", "b { a = [-1] }\n", ""},
		{"a = [", "b[0] ? -1 : 1,\n", "]"},
		{"a = {\n", "k: [1 + 1]\n", "}"},
		{"a = {\n", "k = [1] # why\n", "}"},
		{"a = <<EOT\n", "%{if true}${a[0]} [[[ %{endif}\n", "EOT\n"},
		{"", "# [[[\n", ""},
	} {
		if _, diags := Parse("a.tf", []byte(c[0]+strings.Repeat(c[1], 3*MaxDepth)+c[2])); diags.HasErrors() {
			t.Errorf("%q: %s", c[1], diags)
		}
	}
}

func TestBrokenJSONNeverReachesTheParser(t *testing.T) {
	_, diags := Parse("a.tf.json", []byte("{\n\"a\": [x, "+strings.Repeat("[", 1_000_000)))
	if !strings.HasPrefix(diags.Error(), "a.tf.json:2,") {
		t.Error(diags)
	}
}

func TestALargeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.tf")
	if err := os.WriteFile(path, nil, 0o644); err != nil || os.Truncate(path, MaxSize+1) != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, "main.tf", MaxSize); !strings.HasPrefix(fmt.Sprint(err), "main.tf is larger than 16 MiB") {
		t.Error(err)
	}
}
