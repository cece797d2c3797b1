package install

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// draftSuffix is fixed, so that the next run finds what a killed one left.
const draftSuffix = ".runshim-draft"

// A lockEntry is one pin's block in the lock file.
type lockEntry struct {
	hooks
	path string
	pin  locate.Pin
}

func (in Installer) lockEntry(pin locate.Pin) lockEntry {
	return lockEntry{in.hooks, in.Repo.LockPath(), pin}
}

// permit adds a hash, and reports whether it was missing.
func (l lockEntry) permit(hash lockfile.Hash) (bool, error) {
	return l.edit(func(f lockfile.File) (lockfile.File, error) { return f.With(l.pin.Address, hash) })
}

// edit replaces the lock file atomically, keeping its mode and, if it is a
// link, the link. It reports whether there was anything to change, and needs
// no right to write unless there was.
func (l lockEntry) edit(change func(lockfile.File) (lockfile.File, error)) (bool, error) {
	path, err := filepath.EvalSymlinks(l.path)
	if err != nil {
		return false, err
	}
	before, err := lockfile.Read(path)
	if err != nil {
		return false, err
	}
	if entry, _ := before.Entry(l.pin.Address); entry.Version != l.pin.Version {
		return false, nil // a leftover, of which the lock file says nothing
	}
	after, err := change(before)
	if err != nil || bytes.Equal(before.Bytes(), after.Bytes()) {
		return false, err
	}
	err = l.steps(func() error {
		return fileedit.Apply([]fileedit.Edit{{Path: path, Before: before.Bytes(), After: after.Bytes()}})
	})
	return err == nil, err
}

// tidy removes what a killed edit of the lock file or of the pin left.
func (l lockEntry) tidy() error {
	path, err := filepath.EvalSymlinks(l.path)
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	return errors.Join(removeDrafts(dir, "*"+filepath.Base(path)), removeDrafts(dir, "*"+PinName))
}

// removeDrafts removes the drafts of the files in dir that match a pattern.
func removeDrafts(dir, pattern string) error {
	drafts, err := fs.Glob(os.DirFS(dir), pattern+draftSuffix)
	for _, name := range drafts {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}
