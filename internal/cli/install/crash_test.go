package install

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

// killedAfter runs change and stops it dead after its n-th step. It reports
// whether change had that many.
func killedAfter(t *testing.T, n int, change func(Installer) error) (killed bool) {
	t.Helper()
	installer := open(t)
	installer.afterStep = func() {
		if n--; n == 0 {
			killed = true
			runtime.Goexit() // runs only the deferred unlock, which a kill does too
		}
	}
	done := make(chan error, 1)
	go func() {
		defer close(done)
		done <- change(installer)
	}()
	rt.Must(t, <-done)
	return killed
}

func installing(binary string) func(Installer) error {
	return func(in Installer) error { _, err := in.Install(binary); return err }
}

func uninstalling(in Installer) error { _, err := in.Uninstall(); return err }

func TestKilledAtEveryStep(t *testing.T) {
	older, newer := build(t, "older"), build(t, "newer")
	nothing := func(Installer) error { return nil }
	for name, c := range map[string]struct {
		before, killed func(Installer) error
		repair         string // the build that the next run installs; "" uninstalls
	}{
		"install, again":            {nothing, installing(newer), newer},
		"install, another build":    {nothing, installing(older), newer},
		"install, uninstall":        {nothing, installing(newer), ""},
		"upgrade, again":            {installing(older), installing(newer), newer},
		"upgrade, the former build": {installing(older), installing(newer), older},
		"upgrade, uninstall":        {installing(older), installing(newer), ""},
		"uninstall, again":          {installing(older), uninstalling, ""},
		"uninstall, install":        {installing(older), uninstalling, older},
	} {
		for _, cached := range []bool{false, true} {
			steps, gaps := 0, 0
			for killed := true; killed; steps++ {
				killed = false
				t.Run(fmt.Sprintf("%s/cached=%t/step %d", name, cached, steps+1), func(t *testing.T) {
					r := rt.New(t)
					if cached {
						r.InitFromCache(rt.Google, pinned)
					} else {
						r.Init(rt.Google, pinned)
					}
					original := rt.Tree(t, r.Dir)
					rt.Must(t, c.before(open(t)))
					killed = killedAfter(t, steps+1, c.killed)

					if _, err := os.Stat(r.Slot(rt.Google, pinned)); err != nil {
						gaps++
					} else {
						rt.Contains(t, rt.Read(t, r.LockPath()), rt.Hash(t, r.Slot(rt.Google, pinned)))
					}
					if c.repair != "" {
						rt.Must(t, installing(c.repair)(open(t)))
						runs(t, r, rt.Google, c.repair)
						if lock := rt.Read(t, r.LockPath()); strings.Count(lock, "h1:") != 2 {
							t.Errorf("want upstream's hash and one more:\n%s", lock)
						}
					}
					rt.Must(t, uninstalling(open(t)))
					sameTree(t, original, r.Dir)
				})
			}
			// The slot is empty only between the two renames of the swap.
			if steps < 10 || gaps != 1 {
				t.Errorf("%s: %d steps, of which %d leave no package", name, steps, gaps)
			}
		}
	}
}
