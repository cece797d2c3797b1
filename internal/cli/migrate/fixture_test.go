package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
	"runshim/internal/settings"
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

func plan(t *testing.T, dirs ...string) []*Migration {
	t.Helper()
	var all []*Root
	for _, dir := range dirs {
		root, err := Read(dir)
		rt.Must(t, err)
		all = append(all, root)
	}
	migrations, err := Plan(".", all)
	rt.Must(t, err)
	return migrations
}

// migrate writes the migrations, requires that a second run has nothing to do,
// and returns what was left.
func migrate(t *testing.T, dirs ...string) (left string) {
	t.Helper()
	migrations := plan(t, dirs...)
	Write(migrations)
	for _, m := range migrations {
		rt.Must(t, m.Err)
		left += strings.Join(m.Left, "\n")
	}
	for _, m := range plan(t, dirs...) {
		for _, edit := range m.Edits {
			t.Errorf("a second run edits again:\n%s", edit.Diff())
		}
	}
	return left
}

// listsOf returns the lists that a plan in dir would read, as "NAMES: FIELDS; ...".
func listsOf(t *testing.T, dir string) string {
	t.Helper()
	loaded, err := settings.Load(dir)
	rt.Must(t, err)
	if len(loaded.Warnings) > 0 {
		t.Errorf("a plan in %s warns: %s", dir, loaded.Warnings)
	}
	var lists []string
	for _, b := range loaded.Blocks {
		lists = append(lists, strings.Join(b.Names, " ")+": "+strings.TrimSuffix(fmt.Sprint(b.Fields)[1:], "]"))
	}
	return strings.Join(lists, "; ")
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
