package trust

import (
	"testing"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestMain(m *testing.M) { machine.Main(m) }

type workspace struct{ machine.Machine }

func newWorkspace(t *testing.T, setup rig.Setup) workspace {
	t.Helper()
	m := machine.New(t, setup, nil)
	m.Binary() // built now, for the tests that start a command themselves
	return workspace{m}
}

func (w workspace) configure(configuration string) {
	w.T.Helper()
	rt.Must(w.T, w.Write("main.tf", "provider \"google\" {\n  project = \"demo-project\"\n}\n"+configuration))
}

func (w workspace) must(route rig.Route, args ...string) string {
	w.T.Helper()
	return w.On(route).TF(0, args...).Output()
}
