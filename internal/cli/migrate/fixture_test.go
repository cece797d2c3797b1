package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runshim/internal/fileedit"
	rt "runshim/internal/repotest"
	"runshim/internal/settings"
	"runshim/normalize/merge"
)

// files are contents by path. A content of "-> TARGET" makes a link.
type files map[string]string

// repository makes the files in a git repository, which becomes the working directory.
func repository(t *testing.T, all files) {
	t.Helper()
	rt.New(t)
	rt.Must(t, os.Mkdir(".git", 0o755))
	for name, content := range all {
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			rt.Must(t, os.MkdirAll(filepath.Dir(name), 0o755))
			rt.Must(t, os.Symlink(target, name))
		} else {
			rt.Write(t, name, content)
		}
	}
}

// block returns a resource of a type such as v2_job.
func block(resourceType, label, body, ignored string) string {
	if ignored != "" {
		body += "\nlifecycle {\nignore_changes = " + ignored + "\n}"
	}
	return fmt.Sprintf("resource \"google_cloud_run_%s\" %q {\n%s\n}\n", resourceType, label, body)
}

// deployed is a service whose traffic is ignored, and plain one with nothing ignored.
func deployed(label, body string) string { return block("v2_service", label, body, "[traffic]") }
func plain(label, body string) string    { return block("v2_service", label, body, "") }

func call(label, source, arguments string) string {
	return fmt.Sprintf("module %q {\nsource = %q\n%s\n}\n", label, source, arguments)
}

const provider = "provider \"google\" {}\n"

// A destination is ToSettingsFiles or ToProviderBlocks.
type destination func(Run, []*Root) (Plan, error)

func planTo(t *testing.T, to destination, run Run, dirs ...string) Plan {
	t.Helper()
	var all []*Root
	for _, dir := range dirs {
		root, err := Read(dir)
		rt.Must(t, err)
		all = append(all, root)
	}
	run.WorkDir = "."
	planned, err := to(run, all)
	rt.Must(t, err)
	return planned
}

func plan(t *testing.T, dirs ...string) Plan {
	t.Helper()
	return planTo(t, Run.ToSettingsFiles, Run{}, dirs...)
}

// carryOut makes a plan's edits, requires that a second run has nothing to do,
// and returns what was left or held back.
func carryOut(t *testing.T, to destination, run Run, dirs ...string) (left string) {
	t.Helper()
	planned := planTo(t, to, run, dirs...)
	rt.Must(t, fileedit.Apply(planned.Edits))
	for _, m := range planned.Migrations {
		left += m.Held + strings.Join(m.Left, "\n")
	}
	for _, m := range planTo(t, to, run, dirs...).Migrations {
		if m.Diff != "" {
			t.Errorf("a second run edits again:\n%s", m.Diff)
		}
	}
	return left
}

func migrate(t *testing.T, dirs ...string) (left string) {
	t.Helper()
	return carryOut(t, Run.ToSettingsFiles, Run{}, dirs...)
}

// listsOf returns the lists that a plan in dir would read, as "NAMES: FIELDS; ...".
// A list without names has the short names of its types instead.
func listsOf(t *testing.T, dir string) string {
	t.Helper()
	loaded, err := settings.Load(dir)
	rt.Must(t, err)
	if len(loaded.Warnings) > 0 {
		t.Errorf("a plan in %s warns: %s", dir, loaded.Warnings)
	}
	return summary(loaded.Lists)
}

func summary(lists []merge.List) string {
	var texts []string
	for _, list := range lists {
		selector := list.Names
		if selector == nil {
			selector = list.Types
		}
		text := strings.ReplaceAll(strings.Join(selector, " "), "google_cloud_run_", "") + ": " + strings.TrimSuffix(fmt.Sprint(list.Fields)[1:], "]")
		if list.Mode != merge.Ignore {
			text = list.Mode.String() + text
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

// expect migrates the root module in the working directory. If reason is empty
// no entry may stay, and otherwise one must stay for that reason.
func expect(t *testing.T, lists, reason string) {
	t.Helper()
	left := migrate(t, ".")
	if got := listsOf(t, "."); got != lists {
		t.Errorf("lists: %q, want %q", got, lists)
	}
	if (left == "") != (reason == "") || !strings.Contains(left, reason) {
		t.Errorf("left: %q, want %q", left, reason)
	}
	if text := rt.Read(t, "main.tf"); reason == "" && strings.Contains(text, "ignore_changes") {
		t.Errorf("an entry stayed, and was not named:\n%s", text)
	}
}
