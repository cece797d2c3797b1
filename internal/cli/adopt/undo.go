package adopt

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/fileedit"
	"runshim/internal/install"
	"runshim/internal/locate"
)

// Undoing returns a function that takes out a runshim that is installed after this
// call, and gives the lock file the text that it has now. What init has downloaded
// stays. A root module that has runshim already is left as it then is.
func Undoing(repo locate.Repository) func() error {
	if slices.ContainsFunc(repo.Pins, func(pin locate.Pin) bool { return pin.Package.IsRunshim() }) {
		return func() error { return nil }
	}
	before, _ := os.ReadFile(repo.LockPath())
	return func() error {
		now, err := locate.Open(repo.Dir)
		if err != nil {
			return nil // init wrote no lock file
		}
		if _, err := (install.Installer{Repo: now}).Uninstall(); err != nil {
			return err
		}
		path, err := filepath.EvalSymlinks(repo.LockPath())
		after, _ := os.ReadFile(path)
		if err != nil || bytes.Equal(before, after) {
			return err
		}
		return fileedit.Apply([]fileedit.Edit{{Path: path, Before: after, After: before}})
	}
}
