package install

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/mod/sumdb/dirhash"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// contents are the files of a package that is yet to be written, by their paths
// with slashes. Nothing about this machine is among them, so the package has
// the same hash wherever it is made.
type contents map[string]file

type file struct {
	open func() (io.ReadCloser, error)
	mode fs.FileMode
}

// thin returns the package that holds the runshim program alone.
func thin(provider locate.Provider, platform locate.Platform, program []byte) contents {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(program)), nil }
	return contents{provider.FileNameOn(platform): {open, 0o755}}
}

// bundle returns the package that holds the runshim program and upstream's package.
func bundle(provider locate.Provider, platform locate.Platform, program []byte, upstream fs.FS) (contents, error) {
	inner, err := contentsOf(provider, upstream)
	c := thin(provider, platform, program)
	for name, f := range inner {
		c[path.Join(locate.InnerDir, name)] = f
	}
	return c, err
}

// contentsOf returns the files of a provider's package.
func contentsOf(provider locate.Provider, pkg fs.FS) (contents, error) {
	c := contents{}
	return c, fs.WalkDir(pkg, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := fs.Stat(pkg, name)
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if provider.Names(entry.Name()) || info.Mode()&0o100 != 0 {
			mode = 0o755
		}
		c[name] = file{func() (io.ReadCloser, error) { return pkg.Open(name) }, mode}
		return nil
	})
}

func (c contents) hash() (lockfile.Hash, error) {
	hash, err := dirhash.Hash1(slices.Collect(maps.Keys(c)), func(name string) (io.ReadCloser, error) { return c[name].open() })
	return lockfile.Hash(hash), err
}

// write creates the package in dir. It copies and never links, so that nothing
// done to the package can reach a cache or a mirror.
func (c contents) write(dir string) error {
	for name, f := range c {
		target := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := fileedit.Create(target, f.mode, f.copyTo); err != nil {
			return err
		}
	}
	return nil
}

// zip writes the package as an archive, the same bytes each time. It has no
// entries for directories, which Terraform would count in the archive's hash but
// not in the unpacked package's.
func (c contents) zip(out io.Writer) error {
	archive := zip.NewWriter(out)
	for _, name := range slices.Sorted(maps.Keys(c)) {
		header := zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(c[name].mode)
		member, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if err := c[name].copyTo(member); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (f file) copyTo(out io.Writer) error {
	in, err := f.open()
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, in.Close())
}

// SameContent reports whether two files can be read and hold the same bytes.
func SameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (runtime.GOOS == "windows" || info.Mode()&0o100 != 0)
}
