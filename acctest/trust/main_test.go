package trust

import (
	"testing"

	"runshim/acctest/rig"
)

var shared *rig.Rig

func TestMain(m *testing.M) {
	rig.Main(func(r *rig.Rig) {
		shared = r
		m.Run()
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A workspace fails its test where the rig's returns an error.
type workspace struct {
	*rig.Workspace
	t *testing.T
}

func newWorkspace(t *testing.T, setup rig.Setup) workspace {
	t.Helper()
	w, err := shared.Workspace(t.Context(), setup)
	check(t, err)
	t.Cleanup(w.Close)
	_, err = shared.Bin()
	check(t, err)
	return workspace{w, t}
}

func (w workspace) configure(configuration string) {
	w.t.Helper()
	check(w.t, w.Write("main.tf", "provider \"google\" {\n  project = \"demo-project\"\n}\n"+configuration))
}

func (w workspace) must(route rig.Route, args ...string) string {
	w.t.Helper()
	result, err := w.Must(w.t.Context(), route, args...)
	check(w.t, err)
	return result.Output()
}
