package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// A slot is the place of one pinned package. A package is never edited, only
// moved whole, so the places that hold one tell how far a change got.
type slot struct {
	mover
	in  Installer
	pin locate.Pin
}

func (in Installer) slot(pin locate.Pin) (slot, error) {
	for dir := filepath.Dir(pin.Package.Dir); len(dir) >= len(in.Repo.ProvidersDir()); dir = filepath.Dir(dir) {
		if target, err := os.Readlink(dir); err == nil {
			return slot{}, fmt.Errorf("%s is a link to %s, which other repositories may share, so runshim writes nothing there: "+
				"remove the link and run `%s` (TF_PLUGIN_CACHE_DIR shares providers safely), or use `runshim run`", dir, target, pin.Init())
		}
	}
	relative, err := filepath.Rel(in.Repo.ProvidersDir(), pin.Package.Dir)
	work := filepath.Join(in.Repo.DataDir, "runshim", relative)
	return slot{mover{in.hooks, pin.Package.Dir, pin.Package.Beside().Dir, work}, in, pin}, err
}

func (s slot) at(p place) locate.Package { return s.pin.Package.At(s.path(p)) }

// replace puts the runshim package that build creates in place of the live one.
// Upstream's own goes beside it. The lock file permits both packages throughout;
// settle then withdraws an earlier runshim's.
func (s slot) replace(build func(dir string) error) error {
	displaced := outgoing
	if s.pin.Package.IsUpstream() {
		displaced = beside
	}
	return s.steps(
		func() error { return os.MkdirAll(s.work, 0o755) },
		func() error { return build(s.path(partial)) },
		func() error { return s.move(partial, incoming) },
		func() error { _, err := s.permit(s.at(incoming)); return err },
		func() error { return os.RemoveAll(s.path(displaced)) },
		func() error { return s.move(live, displaced) },
		func() error { return s.move(incoming, live) },
	)
}

// unbundle copies the upstream inside a bundle, such as a vendored one, to the place
// beside it. It does nothing for any other upstream.
func (s slot) unbundle(upstream locate.Package) error {
	if upstream != s.pin.Package.Inner() || samePackage(upstream, s.at(beside)) {
		return nil
	}
	return s.steps(
		func() error { return os.RemoveAll(s.beside) },
		func() error { return os.MkdirAll(s.work, 0o755) },
		func() error { return copyTree(s.path(partial), upstream.Dir) },
		func() error { return s.move(partial, beside) },
	)
}

func samePackage(a, b locate.Package) bool {
	first, errA := a.Hash()
	second, errB := b.Hash()
	return errA == nil && errB == nil && first == second
}

// restore puts what lies beside the live package in its place.
func (s slot) restore() error {
	return s.steps(
		func() error { return os.MkdirAll(s.work, 0o755) },
		func() error { return s.move(live, outgoing) },
		func() error { return s.move(beside, live) },
	)
}

// settle ends a change, whole or interrupted: there is a live package, and the
// lock file permits no package that this slot has given up.
func (s slot) settle() error {
	if err := s.finishMoves(); err != nil {
		return err
	}
	for _, previous := range []place{outgoing, beside} {
		if exists(s.path(previous)) && !exists(s.live) && exists(filepath.Dir(s.live)) {
			if err := s.steps(
				func() error { return os.MkdirAll(s.work, 0o755) },
				func() error { return s.move(previous, live) },
			); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(os.RemoveAll(s.path(partial)), s.in.tidyLock()); err != nil {
		return err
	}
	for _, p := range []place{incoming, outgoing} {
		if err := s.discard(p); err != nil {
			return err
		}
	}
	removeEmpty(s.work, s.in.Repo.DataDir)
	return nil
}

// removeEmpty removes dir and its parents below top, for as long as they are empty.
func removeEmpty(dir, top string) {
	for ; len(dir) > len(top); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
			return
		}
	}
}

func (s slot) discard(p place) error {
	if !exists(s.path(p)) {
		return nil
	}
	return s.steps(
		func() error { return s.withdraw(s.at(p)) },
		func() error { return s.move(p, partial) },
		func() error { return os.RemoveAll(s.path(partial)) },
	)
}

// permit adds a package's hash to the lock file, and reports whether it was missing.
func (s slot) permit(pkg locate.Package) (bool, error) {
	hash, err := pkg.Hash()
	if err != nil {
		return false, err
	}
	return s.in.editLock(s.pin, []lockfile.Hash{hash}, nil)
}

// withdraw removes a runshim package's hash, unless the live package has the
// same one, or Lock has added it for the whole team.
func (s slot) withdraw(pkg locate.Package) error {
	if !pkg.IsRunshim() {
		return nil
	}
	hash, err := pkg.Hash()
	if err != nil {
		return err
	}
	if s.pin.Package.IsRunshim() {
		if kept, err := s.pin.Package.Hash(); err != nil || kept == hash {
			return err
		}
	}
	if pinned, _ := Pinned(s.in.Repo); slices.Contains(pinned.hashesOf(s.pin), hash) {
		return nil
	}
	_, err = s.in.editLock(s.pin, nil, []lockfile.Hash{hash})
	return err
}
