package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// A slot is the place of one pinned package, with a work directory outside the
// tree that Terraform searches. A package is never edited, only renamed whole,
// so the work directory's entries are a journal of how far a change got.
type slot struct {
	Installer
	pin  locate.Pin
	work string
}

// The entries of a work directory.
const (
	partial  = "partial"  // being built or deleted; means nothing
	incoming = "incoming" // complete; its hash may be in the lock file
	outgoing = "outgoing" // the previous package; its hash may be in the lock file
	origin   = "origin"   // the link that init had put in the slot
)

func (in Installer) slot(pin locate.Pin) (slot, error) {
	for dir := filepath.Dir(pin.Package.Dir); len(dir) >= len(in.Repo.ProvidersDir()); dir = filepath.Dir(dir) {
		if target, err := os.Readlink(dir); err == nil {
			return slot{}, fmt.Errorf("%s is a link to %s, which other repositories may share, so runshim writes nothing there: "+
				"remove the link and run `%s` (TF_PLUGIN_CACHE_DIR shares providers safely), or use `runshim run`", dir, target, pin.Init())
		}
	}
	relative, err := filepath.Rel(in.Repo.ProvidersDir(), pin.Package.Dir)
	return slot{in, pin, filepath.Join(in.Repo.DataDir, "runshim", relative)}, err
}

func (s slot) path(entry string) string { return filepath.Join(s.work, entry) }

// step marks the end of a change on disk, and passes its error on.
func (s slot) step(err error) error {
	if err == nil && s.afterStep != nil {
		s.afterStep()
	}
	return err
}

// replace swaps in the package that build creates at dir. The lock file permits
// both packages throughout; settle then withdraws the old one.
func (s slot) replace(build func(dir string) error) error {
	steps := []func() error{
		func() error { return os.MkdirAll(s.work, 0o755) },
		func() error { return build(s.path(partial)) },
		func() error { return os.Rename(s.path(partial), s.path(incoming)) },
		s.permitIncoming,
		func() error { return os.Rename(s.pin.Package.Dir, s.path(outgoing)) },
		func() error { return os.Rename(s.path(incoming), s.pin.Package.Dir) },
	}
	for _, do := range steps {
		if err := s.step(do()); err != nil {
			return fmt.Errorf("replacing the package of %s (remove the cause and run the command again): %w", s.pin, err)
		}
	}
	return nil
}

// settle ends a change, whole or interrupted: the slot holds a package, and
// the lock file permits no package that this slot has given up.
func (s slot) settle() error {
	if exists(s.path(outgoing)) && !exists(s.pin.Package.Dir) && exists(filepath.Dir(s.pin.Package.Dir)) {
		if err := s.step(os.Rename(s.path(outgoing), s.pin.Package.Dir)); err != nil {
			return err
		}
	}
	if err := errors.Join(os.RemoveAll(s.path(partial)), removeDraft(s.Repo.LockPath())); err != nil {
		return err
	}
	for _, entry := range []string{incoming, outgoing} {
		if err := s.discard(s.pin.Package.At(s.path(entry))); err != nil {
			return err
		}
	}
	// Remove fails on a directory that is not empty, which ends the pruning.
	for dir := s.work; dir != s.Repo.DataDir; dir = filepath.Dir(dir) {
		if err := os.Remove(dir); err != nil && exists(dir) {
			break
		}
	}
	return nil
}

func (s slot) discard(pkg locate.Package) error {
	if !exists(pkg.Dir) {
		return nil
	}
	if err := s.withdraw(pkg); err != nil {
		return err
	}
	if err := s.step(os.Rename(pkg.Dir, s.path(partial))); err != nil {
		return err
	}
	return s.step(os.RemoveAll(s.path(partial)))
}

func (s slot) permitIncoming() error {
	pkg := s.pin.Package.At(s.path(incoming))
	if !pkg.IsRunshim() {
		return nil // upstream is permitted already
	}
	_, err := s.permit(pkg)
	return err
}

// permit adds a package's hash to the lock file, and reports whether it was missing.
func (s slot) permit(pkg locate.Package) (bool, error) {
	hash, err := pkg.Hash()
	if err != nil {
		return false, err
	}
	return s.editLock(func(f lockfile.File) (lockfile.File, error) { return f.With(s.pin.Address, hash) })
}

// withdraw removes a runshim package's hash, unless the slot holds its twin.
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
	_, err = s.editLock(func(f lockfile.File) (lockfile.File, error) { return f.Without(s.pin.Address, hash) })
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
