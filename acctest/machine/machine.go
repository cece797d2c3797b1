// Package machine is a rig's workspace for Go tests: one user's or CI job's
// machine, whose methods fail the test where the rig's return an error.
package machine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// SmallUpstream starts quickly, and has v2 services and jobs.
const SmallUpstream = "4.84.0"

// Rig serves all the tests of a package.
var Rig *rig.Rig

// Main is a package's TestMain.
func Main(m *testing.M) {
	var err error
	if Rig, err = rig.New(os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer Rig.Close()
	m.Run()
}

// Files holds contents by their paths under a machine's Dir.
type Files = map[string]string

// A Machine runs commands in Dir, on the Installed route unless On says otherwise.
type Machine struct {
	*rig.Workspace
	T *testing.T
	// Twin is the setup of another such machine, with the same Cloud Run project.
	Twin rig.Setup

	route rig.Route
}

// New returns a machine that has these files.
func New(t *testing.T, setup rig.Setup, files Files) Machine {
	t.Helper()
	w, err := Rig.Workspace(t.Context(), setup)
	rt.Must(t, err)
	t.Cleanup(w.Close)
	setup.Dir, setup.Emulator = "", w.Emulator
	m := Machine{w, t, setup, rig.Installed}
	m.WriteFiles(files)
	return m
}

// WithShell readies the machine for scripts: they can call runshim and git, and the CLI as $TF.
func (m Machine) WithShell() Machine {
	m.T.Helper()
	m.AddToPath(filepath.Dir(m.Binary()))
	m.Setenv("TF", m.CLI.Command())
	m.Setenv("TF_CLI_ARGS", "-no-color")
	rt.Write(m.T, filepath.Join(m.Home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	return m
}

// AddToPath puts a directory at the start of PATH.
func (m Machine) AddToPath(dir string) {
	for _, entry := range m.Environ(m.route) {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			m.Setenv("PATH", dir+string(os.PathListSeparator)+path)
		}
	}
}

// On returns the same machine on another route.
func (m Machine) On(route rig.Route) Machine {
	m.route = route
	return m
}

// Binary returns the path of runshim.
func (m Machine) Binary() string {
	m.T.Helper()
	path, err := Rig.Runshim()
	rt.Must(m.T, err)
	return path
}

// WriteFiles writes under Dir.
func (m Machine) WriteFiles(files Files) {
	m.T.Helper()
	for name, text := range files {
		rt.Must(m.T, m.Write(name, text))
	}
}

// Read returns a file under Dir.
func (m Machine) Read(name string) string {
	m.T.Helper()
	return rt.Read(m.T, filepath.Join(m.Dir, name))
}

// Set changes a field of every object, as a pipeline does. The path is as in scenarios.
func (m Machine) Set(path, text string) {
	m.T.Helper()
	for _, ref := range m.Emulator.Refs() {
		rt.Must(m.T, m.Emulator.Edit(ref, emulator.Change{Path: path, JSON: emulator.Quote(text)}))
	}
}

// Value returns what an object has at a path.
func (m Machine) Value(ref emulator.Ref, path string) gjson.Result {
	object, _ := m.Emulator.Get(ref)
	return gjson.GetBytes(object, ref.Kind.Path(path))
}

// Live requires that there are objects, and that each has a value at a path.
func (m Machine) Live(path, want string) {
	m.T.Helper()
	if len(m.Emulator.Refs()) == 0 {
		m.T.Fatal("there is no object")
	}
	for _, ref := range m.Emulator.Refs() {
		if got := m.Value(ref, path).String(); got != want {
			m.T.Errorf("%s of %s is %q, want %q", path, ref, got, want)
		}
	}
}
