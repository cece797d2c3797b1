package adopt

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"runshim/internal/cli/builds"
	"runshim/internal/cli/change"
	installcmd "runshim/internal/cli/install"
	"runshim/internal/cli/job"
	"runshim/internal/fileedit"
	"runshim/internal/install"
	"runshim/internal/locate"
)

// installAndEdit installs first, so that no root module has the block and no
// runshim. If anything fails, it puts back each root module that had no runshim.
func installAndEdit(cmd *cobra.Command, planned plan) error {
	var paths []string
	var undo []func() error
	byDir := map[string]*rootModule{}
	// Root modules may link to one lock file, and this command holds them all.
	lockFiles := map[string]*sync.Mutex{}
	for _, root := range planned.adopted {
		paths, undo = append(paths, root.path), append(undo, undoing(root.Repo))
		byDir[filepath.Join(job.WorkDir(cmd), root.path)], lockFiles[root.lockDir()] = root, new(sync.Mutex)
	}
	installed := job.RunOn(cmd, paths, job.Activity{Title: "Root modules set up", Logged: true}, func(ctx context.Context, dir string) (change.Report, error) {
		turn := lockFiles[byDir[dir].lockDir()]
		turn.Lock()
		defer turn.Unlock()
		return installcmd.Into(ctx, byDir[dir].Survey)
	})
	err := refuseFailures(installed)
	if err == nil {
		err = fileedit.Apply(planned.edits)
	}
	if err != nil {
		for _, putBack := range undo {
			err = errors.Join(err, putBack())
		}
		return err
	}
	for i, o := range installed {
		job.PrintWarningsOf(cmd, o.Path, o.Report.Warnings)
		if root := planned.adopted[i]; root.vendorsAnew() {
			err = errors.Join(err, vendorAnew(root))
		}
	}
	return err
}

// isEdited reports whether the root module's providers change. An earlier release may then refuse them.
func (root *rootModule) isEdited() bool {
	return slices.ContainsFunc(root.providers, (*provider).needsEdit)
}

// vendorsAnew reports whether this program can and must take the place of a vendored one.
func (root *rootModule) vendorsAnew() bool {
	return root.isEdited() && slices.Equal(locate.VendoredPlatforms(root.Repo.Pins...), []locate.Platform{locate.ThisPlatform})
}

func vendorAnew(root *rootModule) error {
	repo, err := locate.Open(root.Repo.Dir)
	if err == nil {
		own := func(locate.Platform) ([]byte, error) { return builds.OwnProgram() }
		_, err = install.Installer{Repo: repo}.Vendor(install.Vendoring{Program: own})
	}
	if err != nil {
		return fmt.Errorf("%s: the edits are made, but `runshim vendor` is still to do: %w", root.path, err)
	}
	return nil
}

// packageWarnings tells of a runshim that plans here would use, and that adopt cannot replace.
func (root *rootModule) packageWarnings() []string {
	var warnings []string
	const refuses = "and an earlier release may refuse the block. "
	if root.isEdited() && !root.vendorsAnew() && len(locate.VendoredPlatforms(root.Repo.Pins...)) > 0 {
		warnings = append(warnings, "runshim is vendored for other platforms, "+refuses+"Run `runshim vendor --release DIR` with this release's files.")
	}
	if root.isEdited() && slices.ContainsFunc(root.Repo.Pins, locate.Pin.Mirrored) {
		warnings = append(warnings, "runshim comes from a mirror, "+refuses+"Run `runshim mirror --force` with this one.")
	}
	return warnings
}

// undoing returns a function that takes out a runshim that is installed after this
// call, and gives the lock file the text that it has now. What init has downloaded
// stays. A root module that has runshim already is left as it then is.
func undoing(repo locate.Repository) func() error {
	if repo.HasRunshim() {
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
