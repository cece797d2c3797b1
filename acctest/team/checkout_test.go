package team

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// smallUpstream starts quickly, and has v2 services and jobs.
const smallUpstream = "4.84.0"

var shared *rig.Rig

func TestMain(m *testing.M) {
	rig.Main(func(r *rig.Rig) {
		shared = r
		m.Run()
	})
}

// A checkout is a working directory on one user's machine, with runshim on PATH.
type checkout struct {
	*rig.Workspace
	t *testing.T
}

// newCheckout starts with the files of directories in testdata.
func newCheckout(t *testing.T, setup rig.Setup, fixtures ...string) checkout {
	t.Helper()
	setup.Dir = filepath.Join(t.TempDir(), "our $repo")
	w, err := shared.Workspace(t.Context(), setup)
	rt.Must(t, err)
	t.Cleanup(w.Close)
	bin, err := shared.Bin()
	rt.Must(t, err)
	w.Setenv("PATH", strings.Join([]string{bin, filepath.Dir(w.CLIPath), os.Getenv("PATH")}, string(os.PathListSeparator)))
	w.Setenv("TF", w.CLI.Command())
	w.Setenv("TF_CLI_ARGS", "-no-color")
	rt.Write(t, filepath.Join(w.Home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	for _, fixture := range fixtures {
		rt.Must(t, os.CopyFS(w.Dir, os.DirFS(filepath.Join("testdata", fixture))))
	}
	return checkout{w, t}
}

// shell runs a script, in which $TF is the CLI, and requires its exit status.
func (c checkout) shell(status int, script string) rig.Result {
	c.t.Helper()
	result, err := c.Exec(c.t.Context(), rig.Installed, "/bin/sh", "-ec", script)
	rt.Must(c.t, err)
	if result.ExitCode != status {
		c.t.Fatalf("%s: exit status %d, want %d\n%s", script, result.ExitCode, status, result.Output())
	}
	return result
}

func (c checkout) read(name string) string {
	c.t.Helper()
	return rt.Read(c.t, filepath.Join(c.Dir, name))
}

// isLive requires an object to have the values that the changes set.
func (c checkout) isLive(ref emulator.Ref, changes ...emulator.Change) {
	c.t.Helper()
	object, _ := c.Emulator.Get(ref)
	for _, change := range changes {
		if got := gjson.GetBytes(object, ref.Kind.Path(change.Path)); got.Get("@ugly").Raw != change.JSON {
			c.t.Errorf("%s of %s is %s, want %s", change.Path, ref, got.Raw, change.JSON)
		}
	}
}

func set(path, json string) emulator.Change { return emulator.Change{Path: path, JSON: json} }
