package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestInclude(t *testing.T) {
	top := tree(t, map[string]string{
		FileName: `share { fields = ["image"] }`, "a/b/" + FileName: "inherit = true\n" + `allow { fields = ["env.*"] }`,
		"a/b/broken.hcl": "\nshare {", "a/b/nested.hcl": `include = ["broken.hcl"]`,
	})
	// From a link, ".." leads where it does for the CLI.
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(filepath.Join(top, "a", "b"), link); err != nil {
		t.Fatal(err)
	}
	const up = "../../" + FileName
	for _, c := range []struct {
		names []string
		want  string
	}{
		{nil, ""},
		{[]string{up}, "1 share [image] []"},
		{[]string{filepath.Join(top, FileName), "./" + up}, "1 share [image] []"},
		{[]string{up, FileName}, "1 share [image] []; 2 allow [env.*] []"},
		{[]string{FileName}, "error .runshim.hcl:1: this file says inherit = true, and include names no .runshim.hcl above it"},
		{[]string{up, "gone.hcl"}, "error runshim.include: cannot read gone.hcl"},
		{[]string{"broken.hcl"}, "error broken.hcl:2: Unclosed"},
		{[]string{"nested.hcl"}, "error nested.hcl:1: Unsupported argument"},
		{[]string{up, ""}, "error runshim.include: entry 2 of include is empty"},
	} {
		s, err := including(t, link, c.names...)
		if want, fails := strings.CutPrefix(c.want, "error "); fails && !strings.HasPrefix(fmt.Sprint(err), want) || !fails && (err != nil || describe(s) != want) {
			t.Errorf("%q: got %q, %v; want %s", c.names, describe(s), err, c.want)
		}
	}
}

func TestNoFileOfAnEarlierReleaseIsDroppedInSilence(t *testing.T) {
	const otherType = "ignore {\ntypes = [\"google_pubsub_topic\"]\nfields = [\"labels\"]\n}"
	const passes, stopsCloudRun, stops = "passes", "stops Cloud Run", "stops"
	type files = map[string]string
	for name, c := range map[string]struct {
		files                 files
		variable, block, want string
	}{
		"no file":                     {files{"a/x.hcl": sample}, "", "{}", passes},
		"its own":                     {files{"a/" + FileName: ""}, "", "", stopsCloudRun},
		"above the repository":        {files{FileName: sample, "a/.git": ""}, "", "", stopsCloudRun},
		"with the block":              {files{FileName: sample}, "", "{}", stops},
		"with a null include":         {files{FileName: sample}, "", "{ include = null }", stops},
		"of another type":             {files{FileName: otherType, "a/" + FileName: ""}, "", "", stops},
		"broken":                      {files{FileName: "ignore {"}, "", "", stops},
		"there are none":              {files{FileName: sample}, "x.hcl", "{ include = [] }", passes},
		"the variable":                {files{"a/x.hcl": sample}, "x.hcl", "", stopsCloudRun},
		"the variable, included":      {files{"a/x.hcl": sample}, "./x.hcl", `{ include = ["x.hcl"] }`, passes},
		"the variable, of other file": {files{"a/x.hcl": sample, FileName: ""}, "x.hcl", `{ include = ["../.runshim.hcl"] }`, stops},
	} {
		c.files["a/main.tf"] = ""
		s, err := Load(filepath.Join(tree(t, c.files), "a"))
		t.Setenv(FileVariable, c.variable)
		if err == nil && c.block != "" {
			s, err = s.WithBlock(blockValue(t, c.block))
		}
		got := passes
		if unnamed := s.UnnamedFile(); unnamed != nil && unnamed.OnlyCloudRun {
			got = stopsCloudRun
		} else if unnamed != nil {
			got = stops
		}
		if err != nil || got != c.want {
			t.Errorf("%s: it %s, %v", name, got, err)
		}
	}
}
