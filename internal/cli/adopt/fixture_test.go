package adopt

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/internal/cli/job"
	"runshim/internal/fileedit"
	rt "runshim/internal/repotest"
	"runshim/internal/roots"
)

// files are contents by path. A content of "-> TARGET" makes a link.
type files map[string]string

// repository makes the files in a git repository, which becomes the working directory.
func repository(t *testing.T, all files) {
	t.Helper()
	rt.New(t)
	t.Setenv("PATH", "") // no CLI, and no git to ask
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

// resource returns one of a type such as v2_job.
func resource(resourceType, body, ignored string) string {
	if ignored != "" {
		body += "\nlifecycle {\nignore_changes = " + ignored + "\n}"
	}
	return fmt.Sprintf("resource \"google_cloud_run_%s\" \"this\" {\n%s\n}\n", resourceType, body)
}

func call(label, source string) string {
	return fmt.Sprintf("module %q { source = %q }\n", label, source)
}

const (
	image        = "template[0].containers[0].image"
	plainGoogle  = "provider \"google\" {}\n"
	opening      = "runshim { # Needs runshim. Run: runshim install"
	adoptedEmpty = "provider \"google\" {\n  " + opening + "\n  }\n}\n"
	bucket       = `resource "google_storage_bucket" "b" {}` + "\n"
)

var (
	service = resource("v2_service", "", "")
	// noisy is a module before adopt, and quiet the same afterwards.
	noisy, quiet = resource("v2_service", "", "[client, "+image+"]"), resource("v2_service", "", "["+image+"]")
)

// planIn plans for the root modules in and below dir.
func planIn(t *testing.T, dir string, exclude ...string) (plan, error) {
	t.Helper()
	ctx := job.WithLoader(t.Context())
	tree, err := roots.Scan(job.Loader(ctx), dir)
	rt.Must(t, err)
	excluded, err := roots.Exclude(dir, exclude)
	rt.Must(t, err)
	p := newPlanner(job.Loader(ctx), tree.Dir, excluded)
	dirs, skipped := tree.Roots()
	for _, s := range skipped {
		if s.Runnable {
			dirs = append(dirs, s.Dir)
		}
	}
	for _, dir := range slices.DeleteFunc(dirs, excluded.Has) {
		root, err := readRootModule(ctx, dir)
		if err != nil {
			return plan{}, err
		}
		p.add(root, p.short(dir))
	}
	return p.plan()
}

// adopt makes the edits, and requires that they are to these files alone, and that a second
// run has none. An empty text stands for a file that goes.
func adopt(t *testing.T, want files, exclude ...string) plan {
	t.Helper()
	planned, err := planIn(t, ".", exclude...)
	rt.Must(t, err)
	rt.Must(t, fileedit.Apply(planned.edits))
	got := files{}
	top, _ := os.Getwd()
	for _, edit := range planned.edits {
		name, _ := filepath.Rel(top, edit.Path)
		got[filepath.ToSlash(name)] = string(edit.After)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("edits (-want +got):\n%s%s", diff, planned.obstacles)
	}
	if again, err := planIn(t, ".", exclude...); err != nil || again.diff != "" {
		t.Errorf("a second run: %v\n%s", err, again.diff)
	}
	return planned
}

func (p plan) installsIn() string {
	var paths []string
	for _, root := range p.adopted {
		paths = append(paths, root.path)
	}
	return strings.Join(paths, " ")
}
