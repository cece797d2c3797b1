package install

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/lockfile"
)

// draftSuffix is fixed, so that the next run finds what a killed one left.
const draftSuffix = ".runshim-draft"

// editLock replaces the lock file atomically, keeping its mode and, if it is a
// link, the link. It reports whether there was anything to change.
func (s slot) editLock(edit func(lockfile.File) (lockfile.File, error)) (bool, error) {
	path, err := filepath.EvalSymlinks(s.Repo.LockPath())
	if err != nil {
		return false, err
	}
	before, err := lockfile.Read(path)
	if err != nil {
		return false, err
	}
	if entry, _ := before.Entry(s.pin.Address); entry.Version != s.pin.Version {
		return false, nil // a leftover, of which the lock file says nothing
	}
	after, err := edit(before)
	if err != nil || bytes.Equal(before.Bytes(), after.Bytes()) {
		return false, err
	}
	if err := s.step(writeDraft(path, after.Bytes())); err != nil {
		return false, fmt.Errorf("updating the lock file: %w", err)
	}
	return true, s.step(os.Rename(path+draftSuffix, path))
}

func writeDraft(path string, content []byte) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	draft, err := os.OpenFile(path+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	return errors.Join(err, draft.Chmod(info.Mode().Perm()), draft.Sync(), draft.Close())
}

func removeDraft(lockPath string) error {
	path, err := filepath.EvalSymlinks(lockPath)
	if err != nil {
		return err
	}
	return os.RemoveAll(path + draftSuffix)
}
