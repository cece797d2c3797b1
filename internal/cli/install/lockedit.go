package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// The suffixes are fixed, so that the next run finds what a killed one left.
const (
	draftSuffix = ".runshim-draft"
	busySuffix  = ".runshim-busy"
)

// A lockEntry is one pin's block in the lock file. Several root modules may
// link to that file, and edit it at once.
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
	if content, err := l.changed(path, change); content == nil {
		return false, err
	}
	release, err := exclude(path + busySuffix)
	if err != nil {
		return false, fmt.Errorf("updating the lock file: %w", err)
	}
	defer release()
	content, err := l.changed(path, change)
	if content == nil {
		return false, err
	}
	err = l.steps(
		func() error { return writeDraft(path, content) },
		func() error { return os.Rename(path+draftSuffix, path) },
	)
	if err != nil {
		return false, fmt.Errorf("updating the lock file: %w", err)
	}
	return true, nil
}

// changed returns the file's new content, or nil if it has none.
func (l lockEntry) changed(path string, change func(lockfile.File) (lockfile.File, error)) ([]byte, error) {
	before, err := lockfile.Read(path)
	if err != nil {
		return nil, err
	}
	if entry, _ := before.Entry(l.pin.Address); entry.Version != l.pin.Version {
		return nil, nil // a leftover, of which the lock file says nothing
	}
	after, err := change(before)
	if err != nil || bytes.Equal(before.Bytes(), after.Bytes()) {
		return nil, err
	}
	return after.Bytes(), nil
}

func writeDraft(path string, content []byte) error {
	info, err := os.Stat(path)
	if err := errors.Join(err, os.RemoveAll(path+draftSuffix)); err != nil {
		return err
	}
	draft, err := os.OpenFile(path+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	return errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Sync(), draft.Close())
}

// tidy removes what a killed edit left.
func (l lockEntry) tidy() error {
	path, err := filepath.EvalSymlinks(l.path)
	if err != nil || !exists(path+draftSuffix) && !exists(path+busySuffix) {
		return err
	}
	release, err := exclude(path + busySuffix)
	if err != nil {
		return err
	}
	defer release()
	return os.RemoveAll(path + draftSuffix)
}
