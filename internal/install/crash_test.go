package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	rt "runshim/internal/repotest"
)

// killedAfter runs change and stops it dead after its n-th step. It reports
// whether change had that many.
func killedAfter(t *testing.T, n int, installer Installer, change func(Installer) error) (killed bool) {
	t.Helper()
	installer.afterStep = func() {
		if n--; n == 0 {
			killed = true
			runtime.Goexit()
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

// A machine is how init has left upstream, and how renames go.
type machine struct {
	cached bool
	// layered refuses, as overlayfs does, to rename a directory that an earlier command made.
	layered bool
}

// open starts a command.
func (m machine) open(t *testing.T) Installer {
	installer := open(t)
	if !m.layered {
		return installer
	}
	lower := map[string]bool{}
	rt.Must(t, filepath.WalkDir(installer.Repo.DataDir, func(path string, entry fs.DirEntry, err error) error {
		lower[path] = err == nil && entry.IsDir()
		return err
	}))
	installer.beforeRename = func(from, _ string) error {
		if lower[from] {
			return syscall.EXDEV
		}
		return nil
	}
	return installer
}

func TestKilledAtEveryStep(t *testing.T) {
	older, newer := build(t, "older"), build(t, "newer")
	nothing := func(*testing.T, *rt.Repo) {}
	thin := func(t *testing.T, _ *rt.Repo) { install(t, older, Installed) }
	bundle := func(_ *testing.T, r *rt.Repo) { r.InstallBundle(rt.Google, pinned, older) }
	machines := []machine{{layered: true}, {cached: true}, {}}
	if testing.Short() {
		machines = machines[:1]
	}
	for name, c := range map[string]struct {
		before func(*testing.T, *rt.Repo)
		killed func(Installer) error
		repair string // the build that the next run installs; "" uninstalls
	}{
		"install, again":                 {nothing, installing(newer), newer},
		"install, another build":         {nothing, installing(older), newer},
		"install, uninstall":             {nothing, installing(newer), ""},
		"upgrade, again":                 {thin, installing(newer), newer},
		"upgrade, the former build":      {thin, installing(newer), older},
		"upgrade, uninstall":             {thin, installing(newer), ""},
		"uninstall, again":               {thin, uninstalling, ""},
		"uninstall, install":             {thin, uninstalling, older},
		"upgrade of a bundle, again":     {bundle, installing(newer), newer},
		"upgrade of a bundle, uninstall": {bundle, installing(newer), ""},
		"uninstall of a bundle, again":   {bundle, uninstalling, ""},
	} {
		for _, m := range machines {
			if m.cached && strings.Contains(name, "bundle") {
				continue // a bundle is no link into the cache
			}
			steps, gaps := 0, 0
			for killed := true; killed; steps++ {
				killed = false
				t.Run(fmt.Sprintf("%s/%+v/step %d", name, m, steps+1), func(t *testing.T) {
					r := rt.New(t)
					if m.cached {
						r.InitFromCache(rt.Google, pinned)
					} else {
						r.Init(rt.Google, pinned)
					}
					original := rt.Tree(t, r.Dir)
					c.before(t, r)
					killed = killedAfter(t, steps+1, m.open(t), c.killed)

					if _, err := os.Stat(r.Slot(rt.Google, pinned)); err != nil {
						gaps++
					} else {
						rt.Contains(t, rt.Read(t, r.LockPath()), rt.Hash(t, r.Slot(rt.Google, pinned)))
						_, err := open(t).Repo.Pins[0].Upstream()
						rt.Must(t, err)
					}
					if c.repair != "" {
						rt.Must(t, installing(c.repair)(m.open(t)))
						runs(t, r, rt.Google, c.repair)
						if lock := rt.Read(t, r.LockPath()); strings.Count(lock, "h1:") != 2 {
							t.Errorf("want upstream's hash and one more:\n%s", lock)
						}
					}
					rt.Must(t, uninstalling(m.open(t)))
					sameTree(t, original, r.Dir)
				})
			}
			// Where renames work, the slot is empty only between the two of the swap.
			if steps < 8 || gaps != 1 && !m.layered {
				t.Errorf("%s, %+v: %d steps, of which %d leave no package", name, m, steps, gaps)
			}
		}
	}
}

func TestAMoveKilledWhileDeletingTheOriginal(t *testing.T) {
	r, binary := rt.New(t), build(t, "a")
	executable := r.Init(rt.Google, pinned)
	original := rt.Tree(t, r.Dir)
	layered := machine{layered: true}
	installer := layered.open(t)
	installer.afterStep = func() {
		if exists(r.Slot(rt.Google, pinned) + ".upstream") {
			runtime.Goexit()
		}
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = installing(binary)(installer)
	}()
	<-done
	rt.Must(t, os.Remove(executable))
	rt.Must(t, uninstalling(layered.open(t)))
	sameTree(t, original, r.Dir)
}
