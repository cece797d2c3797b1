package team

import (
	"os"
	"path/filepath"
	"testing"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestMain(m *testing.M) { machine.Main(m) }

// A checkout is a working directory on one user's machine, with runshim on PATH.
type checkout struct{ machine.Machine }

// newCheckout starts with the files of directories in testdata.
func newCheckout(t *testing.T, setup rig.Setup, fixtures ...string) checkout {
	t.Helper()
	setup.Dir = filepath.Join(t.TempDir(), "our $repo")
	c := checkout{machine.New(t, setup, nil).WithShell()}
	for _, fixture := range fixtures {
		rt.Must(t, os.CopyFS(c.Dir, os.DirFS(filepath.Join("testdata", fixture))))
	}
	return c
}

// isLive requires an object to have the values that the changes set.
func (c checkout) isLive(ref emulator.Ref, changes ...emulator.Change) {
	c.T.Helper()
	for _, change := range changes {
		if got := c.Value(ref, change.Path); got.Get("@ugly").Raw != change.JSON {
			c.T.Errorf("%s of %s is %s, want %s", change.Path, ref, got.Raw, change.JSON)
		}
	}
}

func set(path, json string) emulator.Change { return emulator.Change{Path: path, JSON: json} }

const eachRootModule = `for dir in envs/* jobs; do terraform -chdir="$dir" `

// plainRepository returns a fresh clone of a repository that has never seen
// runshim, with deploys that its ignore_changes hide. State is committed, in
// place of a backend.
func plainRepository(t *testing.T) checkout {
	c := newCheckout(t, rig.Setup{Upstream: machine.SmallUpstream}, "repository")
	rt.Must(t, c.Write(".gitignore", ".terraform/\n*_override.tf\n"))
	c.Shell(0, eachRootModule+`init; terraform -chdir="$dir" apply -auto-approve; done
		git init -q && git add --all && git commit -qm plain && git tag plain`)
	for _, ref := range c.Emulator.Refs() {
		rt.Must(t, c.Emulator.Deploy(emulator.Console, ref, newImage))
	}
	return c.clone()
}

// clone returns another machine with what c has committed, and the same Cloud Run project.
func (c checkout) clone() checkout {
	clone := newCheckout(c.T, c.Twin)
	clone.Setenv("ORIGIN", c.Dir)
	clone.Shell(0, `git clone -q "$ORIGIN" .`)
	return clone
}

func (c checkout) isClean() {
	c.T.Helper()
	if status := c.Shell(0, "git status --porcelain").Stdout; status != "" {
		c.T.Errorf("the checkout differs from its commit:\n%s", status)
	}
}
