package status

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

// A rootModule has been applied through runshim, which is not installed in it.
type rootModule struct{ machine.Machine }

func applied(t *testing.T, setup rig.Setup, fixture string) rootModule {
	t.Helper()
	m := machine.New(t, setup, nil)
	rt.Must(t, os.CopyFS(m.Dir, os.DirFS(filepath.Join("testdata", fixture))))
	m.TF(0, "init")
	m.On(rig.Runshim).TF(0, "apply", "-auto-approve")
	return rootModule{m}
}

// edit changes a v2 service.
func (m rootModule) edit(name string, changes ...emulator.Change) {
	m.T.Helper()
	rt.Must(m.T, m.Emulator.Edit(service(name), changes...))
}

func service(name string) emulator.Ref { return emulator.Ref{Kind: emulator.Service, Name: name} }

func set(path, text string) emulator.Change {
	return emulator.Change{Path: path, JSON: emulator.Quote(text)}
}

func remove(path string) emulator.Change { return emulator.Change{Path: path} }
