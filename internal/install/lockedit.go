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

// editLock makes a pin's entry permit some hashes, and no longer others. It keeps the
// lock file's mode and, if it is a link, the link. It reports whether there was anything
// to change, and needs no right to write unless there was.
func (in Installer) editLock(pin locate.Pin, permitted, withdrawn []lockfile.Hash) (bool, error) {
	path := lockPath(in.Repo)
	before, err := lockfile.Read(path)
	if err != nil {
		return false, err
	}
	if entry, _ := before.Entry(pin.Address); entry.Version != pin.Version {
		return false, nil // a leftover, of which the lock file says nothing
	}
	after := before
	for _, hash := range permitted {
		if after, err = after.With(pin.Address, hash); err != nil {
			return false, err
		}
	}
	for _, hash := range withdrawn {
		if after, err = after.Without(pin.Address, hash); err != nil {
			return false, err
		}
	}
	if bytes.Equal(before.Bytes(), after.Bytes()) {
		return false, nil
	}
	err = in.steps(func() error {
		return fileedit.Apply([]fileedit.Edit{{Path: path, Before: before.Bytes(), After: after.Bytes()}})
	})
	return err == nil, err
}

// lockPath returns the path of the lock file, or of the file that it links to.
func lockPath(repo locate.Repository) string {
	if target, err := filepath.EvalSymlinks(repo.LockPath()); err == nil && isLink(repo.LockPath()) {
		return target
	}
	return repo.LockPath()
}

// tidyLock removes what a killed edit of the lock file or of the pin left.
func (in Installer) tidyLock() error {
	dir, name := filepath.Split(lockPath(in.Repo))
	return errors.Join(removeDrafts(dir, "*"+name), removeDrafts(dir, "*"+PinName))
}

// removeDrafts removes the drafts of the files in dir that match a pattern.
func removeDrafts(dir, pattern string) error {
	drafts, err := fs.Glob(os.DirFS(dir), pattern+draftSuffix)
	for _, name := range drafts {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	return err
}
