package settings

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// loadIn loads the settings of a folder in a new tree. It returns the files that
// were read, and the warnings or the error, with paths relative to the tree.
func loadIn(t *testing.T, dir, config string, files map[string]string) (read, said string) {
	t.Helper()
	top, err := filepath.EvalSymlinks(tree(t, files))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(top, dir), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("RUNSHIM_CONFIG", config)
	s, err := Load(filepath.Join(top, dir))
	if err != nil {
		s.Warnings = []string{"Error: " + err.Error()}
	}
	short := func(lines []string) string {
		return filepath.ToSlash(strings.ReplaceAll(strings.Join(lines, "\n"), top+string(filepath.Separator), ""))
	}
	return strings.ReplaceAll(short(s.Files), "\n", " "), short(s.Warnings)
}

func TestNoListIsLostInSilence(t *testing.T) {
	const (
		list, other   = `ignore { fields = ["image"] }` + "\n", `share { fields = ["traffic"] }` + "\n"
		yes, no       = "inherit = true\n", "inherit = false\n"
		git           = ".git/HEAD"
		top, mid, own = ".runshim.hcl", "a/.runshim.hcl", "a/b/.runshim.hcl"
		clone         = "a/b/.terragrunt-cache/x/y/"
		submodule     = "gitdir: ../.git/modules/a\n"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		files      files
		dir        string
		config     string
		read, said string
	}{
		"a nearer file":               {files: files{git: "", top: list, own: other}, read: own, said: own + " hides the lists in " + top + ". Add inherit = true"},
		"past a file with no lists":   {files: files{git: "", top: list, mid: "", own: ""}, read: own, said: own + " hides the lists in " + top},
		"a broken file above":         {files: files{git: "", top: "ignore {", own: ""}, read: own, said: own + " hides the lists in " + top},
		"no lists above":              {files: files{git: "", top: `disable = ["quantities"]`, own: list}, read: own},
		"inherit = false":             {files: files{git: "", top: list, own: no}, read: own},
		"inherit = false above":       {files: files{git: "", top: list, mid: no, own: other}, read: own},
		"inherit = true":              {files: files{git: "", top: list, mid: yes + other, own: yes}, read: own + " " + mid + " " + top},
		"inherit goes one step":       {files: files{git: "", top: list, mid: other, own: yes}, read: own + " " + mid, said: mid + " hides the lists in " + top},
		"nothing to inherit":          {files: files{"a/" + git: "", top: list, own: yes}, said: "Error: " + own + " says inherit = true, and"},
		"inheriting a broken file":    {files: files{git: "", top: "ignore {", own: yes}, said: "Error: " + top + ":1:"},
		"a checkout without .git":     {files: files{top: list}, said: "the lists in " + top + " do not count, because runshim looks no higher than a/b."},
		"inheriting without .git":     {files: files{top: list, own: yes}, read: own + " " + top},
		"a submodule":                 {files: files{git: "", top: list, "a/.git": submodule}, said: "the lists in " + top + " do not count"},
		"inheriting in a submodule":   {files: files{git: "", top: list, "a/.git": submodule, mid: yes}, read: mid + " " + top},
		"a worktree in the checkout":  {files: files{git: "", top: list, "a/.git": "gitdir: /modules/r/.git/worktrees/a", mid: other}, read: mid},
		"a name without the dot":      {files: files{git: "", "runshim.hcl": list}, said: "the lists in runshim.hcl do not count, because of its name"},
		"a name from Notepad":         {files: files{own: "", own + ".txt": list}, read: own, said: "the lists in " + own + ".txt do not count"},
		"a backup":                    {files: files{own: list, own + "~": other}, read: own},
		"another tool's runshim.hcl":  {files: files{"a/b/runshim.hcl": "terraform {}"}},
		"RUNSHIM_CONFIG left set":     {files: files{own: list, "a/x.hcl": other}, config: "../x.hcl", read: "a/x.hcl", said: "RUNSHIM_CONFIG names a/x.hcl, so the lists in " + own},
		"RUNSHIM_CONFIG on purpose":   {files: files{own: list, "a/x.hcl": no}, config: "../x.hcl", read: "a/x.hcl"},
		"RUNSHIM_CONFIG that adds":    {files: files{own: list, "a/b/x.hcl": yes}, config: "x.hcl", read: "a/b/x.hcl " + own},
		"RUNSHIM_CONFIG, the nearest": {files: files{git: "", top: list, own: yes}, config: top, read: own + " " + top},

		"Terragrunt: the unit's":            {files: files{git: "", own: list, clone + git: ""}, dir: clone + "app", read: own},
		"Terragrunt: the repository's":      {files: files{git: "", top: list, clone + git: ""}, dir: clone, read: top},
		"Terragrunt: no repository":         {files: files{own: list, clone + git: ""}, dir: clone, read: own},
		"Terragrunt: the module has a file": {files: files{git: "", top: list, clone + git: "", clone + top: ""}, dir: clone, read: clone + top + " " + top},
		"Terragrunt: a copy of the unit's":  {files: files{git: "", top: list, own: yes, clone + top: yes}, dir: clone, read: own + " " + top},
	} {
		t.Run(name, func(t *testing.T) {
			if c.dir == "" {
				c.dir = "a/b"
			}
			read, said := loadIn(t, c.dir, c.config, c.files)
			if read != c.read || !strings.HasPrefix(said, c.said) || c.said == "" && said != "" || strings.Contains(said, "\n") {
				t.Errorf("read %q and said %q; want %q and %q", read, said, c.read, c.said)
			}
		})
	}
}

func TestInheritAddsListsAndDisabledRules(t *testing.T) {
	dir := tree(t, map[string]string{".git": "", FileName: sample, "a/" + FileName: "inherit = true\nallow { fields = [\"env.*\"] }"})
	s, err := Load(filepath.Join(dir, "a"))
	if err != nil || len(s.Lists) != 3 || len(s.Disabled) != 1 || s.Lists[0].File != s.Files[0] || s.Lists[2].File != s.Files[1] {
		t.Errorf("got %+v, %v", s, err)
	}
}
