package install

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"runshim/internal/locate"
)

// assemble creates a package of runshim and a copy of upstream's package. It
// holds nothing else, so its hash depends on those two alone.
func assemble(pkg locate.Package, binary string, upstream locate.Package, step func(error) error) error {
	if err := step(copyPackage(pkg.Inner().Dir, upstream)); err != nil {
		return err
	}
	return CopyFile(filepath.Join(pkg.Dir, pkg.Provider.FileName()), binary, 0o755)
}

// holds reports whether pkg is as assemble would make it from binary and its own upstream.
func holds(pkg locate.Package, binary string) bool {
	own := filepath.Join(pkg.Dir, pkg.Provider.FileName())
	inner, _ := pkg.Inner().Executable()
	entries, err := os.ReadDir(pkg.Dir)
	return err == nil && len(entries) == 2 && runnable(own) && runnable(inner) && SameContent(own, binary)
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (runtime.GOOS == "windows" || info.Mode()&0o100 != 0)
}

// SameContent reports whether two files can be read and hold the same bytes.
func SameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// copyPackage copies and never links, so that nothing done to the copy can
// reach a cache or a mirror.
func copyPackage(dir string, from locate.Package) error {
	executable, _ := from.Executable()
	return fs.WalkDir(os.DirFS(from.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		source, target := filepath.Join(from.Dir, name), filepath.Join(dir, name)
		switch {
		case entry.IsDir():
			return os.MkdirAll(target, 0o755)
		case source == executable || runnable(source):
			return CopyFile(target, source, 0o755)
		default:
			return CopyFile(target, source, 0o644)
		}
	})
}

// CopyFile creates target, which must not exist, with the content of source.
func CopyFile(target, source string, mode fs.FileMode) error {
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return errors.Join(err, in.Close())
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), in.Close())
}
