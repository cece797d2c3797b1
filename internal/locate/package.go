package locate

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/mod/sumdb/dirhash"

	"runshim/internal/lockfile"
)

// mainPackage is the import path that every runshim build records.
const mainPackage = "runshim"

// IsRunshim reports whether the file is a build of runshim, of any version.
func IsRunshim(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == mainPackage
}

// Package is a directory from which Terraform launches a provider. It may be a
// symbolic link, and it may not exist.
type Package struct {
	Provider Provider
	Dir      string
}

// Executable returns the file that Terraform would launch: the first, by name,
// that is named after the provider.
func (p Package) Executable() (string, bool) {
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if !entry.IsDir() && p.Provider.names(entry.Name()) {
			return filepath.Join(p.Dir, entry.Name()), true
		}
	}
	return "", false
}

// IsRunshim reports whether launching the package launches runshim.
func (p Package) IsRunshim() bool {
	executable, ok := p.Executable()
	return ok && IsRunshim(executable)
}

// Inner is where a runshim package keeps upstream's whole package, unchanged.
func (p Package) Inner() Package { return p.At(filepath.Join(p.Dir, "upstream")) }

// At returns the same provider's package in another directory.
func (p Package) At(dir string) Package { return Package{p.Provider, dir} }

// Hash returns the package's "h1:" hash, which covers file names and contents.
func (p Package) Hash() (lockfile.Hash, error) {
	dir, err := filepath.EvalSymlinks(p.Dir)
	if err != nil {
		return "", err
	}
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", fmt.Errorf("hashing %s: %w", p.Dir, err)
	}
	return lockfile.Hash(hash), nil
}
