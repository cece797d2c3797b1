package install

import (
	"os"
	"path/filepath"

	"runshim/internal/locate"
)

// With a plugin cache or a mirror, init leaves a link in the slot. Its target
// differs between machines, so it is noted outside the hashed package.

func (s slot) rememberLink() error {
	target, err := os.Readlink(s.pin.Package.Dir)
	if err != nil {
		return s.forgetLink()
	}
	if err := os.MkdirAll(s.work, 0o755); err != nil {
		return err
	}
	return s.step(os.WriteFile(s.path(origin), []byte(target), 0o644))
}

func (s slot) forgetLink() error { return os.RemoveAll(s.path(origin)) }

// restoreLink makes the remembered link at path, if its target still equals upstream.
func (s slot) restoreLink(path string, upstream locate.Package) bool {
	note, err := os.ReadFile(s.path(origin))
	if err != nil || len(note) == 0 {
		return false
	}
	target := string(note)
	resolved := target
	if !filepath.IsAbs(target) {
		resolved = filepath.Join(filepath.Dir(s.pin.Package.Dir), target)
	}
	there, err := upstream.At(resolved).Hash()
	if err != nil {
		return false
	}
	here, err := upstream.Hash()
	return err == nil && here == there && os.Symlink(target, path) == nil
}
