package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"runshim/internal/fileedit"
)

// A place is where a package can be while it is being replaced.
type place string

const (
	live     place = "live"     // where Terraform looks
	beside   place = "beside"   // upstream, while live holds runshim
	partial  place = "partial"  // being built or deleted; means nothing
	incoming place = "incoming" // complete; its hash may be in the lock file
	outgoing place = "outgoing" // the previous package; its hash may be in the lock file
)

var places = []place{live, beside, partial, incoming, outgoing}

// hooks let tests disturb a change. The zero value disturbs nothing.
type hooks struct {
	afterStep    func()                      // is called after each change on disk
	beforeRename func(from, to string) error // can make a package's rename fail
}

// steps makes changes on disk in order, until one fails.
func (h hooks) steps(changes ...func() error) error {
	for _, change := range changes {
		if err := change(); err != nil {
			return err
		}
		if h.afterStep != nil {
			h.afterStep()
		}
	}
	return nil
}

// A mover takes packages from place to place, whole. The last three places are
// in a work directory, which Terraform does not search.
type mover struct {
	hooks
	live, beside, work string
}

func (m mover) path(p place) string {
	switch p {
	case live:
		return m.live
	case beside:
		return m.beside
	default:
		return filepath.Join(m.work, string(p))
	}
}

// move takes a link or a directory to an empty place. A rename cannot cross file
// systems, and overlayfs refuses one of a directory from an earlier layer of a
// container image. The package is then copied and deleted, under a marker from
// which finishMoves can tell that the original is no longer needed.
func (m mover) move(from, to place) error {
	if err := m.rename(m.path(from), m.path(to)); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	return m.steps(
		func() error { return os.WriteFile(m.marker(from, to), nil, 0o644) },
		func() error { return copyTree(m.draft(to), m.path(from)) },
		func() error { return os.Rename(m.draft(to), m.path(to)) },
		func() error { return m.finishMove(from, to) },
	)
}

func (m mover) rename(from, to string) error {
	if m.beforeRename != nil {
		if err := m.beforeRename(from, to); err != nil {
			return err
		}
	}
	return os.Rename(from, to)
}

func (m mover) marker(from, to place) string {
	return filepath.Join(m.work, "copying-"+string(from)+"-to-"+string(to))
}

func (m mover) draft(to place) string { return m.path(to) + ".draft" }

// finishMoves completes or undoes a move that was interrupted.
func (m mover) finishMoves() error {
	for _, from := range places {
		for _, to := range places {
			if exists(m.marker(from, to)) {
				return m.finishMove(from, to)
			}
		}
	}
	return nil
}

func (m mover) finishMove(from, to place) error {
	unwanted := m.draft(to)
	if !exists(unwanted) && exists(m.path(to)) {
		unwanted = m.path(from)
	}
	if err := os.RemoveAll(unwanted); err != nil {
		return err
	}
	return os.Remove(m.marker(from, to))
}

// copyTree copies links as links, and keeps modes.
func copyTree(to, from string) error {
	return filepath.Walk(from, func(source string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		target := to + source[len(from):]
		switch {
		case info.Mode()&fs.ModeSymlink != 0:
			link, err := os.Readlink(source)
			if err != nil {
				return err
			}
			return os.Symlink(link, target)
		case info.IsDir():
			return os.Mkdir(target, info.Mode().Perm()|0o700)
		default:
			return fileedit.CopyFile(target, source, info.Mode().Perm())
		}
	})
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
