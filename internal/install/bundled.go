package install

import (
	"os"
	"path/filepath"

	"runshim/internal/locate"
)

// The first release installed bundles. Where init had left a link into a plugin
// cache or a mirror, it noted the link's target in the work directory.
const origin = "origin"

// unbundle puts the upstream inside a bundle beside it too: as the link that
// init had made, if that still leads to the same package, or else as a copy.
// It does nothing for an upstream that is not inside a bundle.
func (s slot) unbundle(inner locate.Package) error {
	if inner != s.pin.Package.Inner() || samePackage(inner, s.pin.Package.Beside()) {
		return nil
	}
	return s.steps(
		func() error { return os.RemoveAll(s.path(beside)) },
		func() error { return os.MkdirAll(s.work, 0o755) },
		func() error {
			if s.relink(inner) {
				return nil
			}
			upstream, err := contentsOf(inner.Provider, os.DirFS(inner.Dir))
			if err != nil {
				return err
			}
			return upstream.write(s.path(partial))
		},
		func() error { return s.move(partial, beside) },
	)
}

func (s slot) relink(inner locate.Package) bool {
	note, err := os.ReadFile(filepath.Join(s.work, origin))
	if err != nil || len(note) == 0 {
		return false
	}
	target := string(note)
	resolved := target
	if !filepath.IsAbs(target) {
		resolved = filepath.Join(filepath.Dir(s.pin.Package.Dir), target)
	}
	return samePackage(inner, inner.At(resolved)) && os.Symlink(target, s.path(partial)) == nil
}

// forgetOrigin removes the note once there is no bundle for it to speak of.
func (s slot) forgetOrigin() error {
	if exists(s.pin.Package.Inner().Dir) {
		return nil
	}
	return os.RemoveAll(filepath.Join(s.work, origin))
}

func samePackage(a, b locate.Package) bool {
	first, errA := a.Hash()
	second, errB := b.Hash()
	return errA == nil && errB == nil && first == second
}
