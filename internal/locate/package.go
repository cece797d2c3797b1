package locate

import (
	"debug/buildinfo"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/sumdb/dirhash"

	"runshim/internal/diskcache"
	"runshim/internal/lockfile"
)

// mainPackage is the import path that every runshim build records.
const mainPackage = "runshim"

// InnerDir is the folder in which a bundle keeps upstream's package.
const InnerDir = "upstream"

// IsRunshim reports whether the file is a build of runshim, of any version.
func IsRunshim(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == mainPackage
}

// Package is a directory from which Terraform launches a provider. It may be a
// symbolic link, and it may not exist.
//
// A package of runshim has one of two layouts. A thin one holds runshim alone,
// and upstream's package lies Beside it. A bundle holds upstream's package too,
// as its Inner one.
type Package struct {
	Provider Provider
	Dir      string
}

// Executable returns the file that Terraform would launch: the first, by name,
// that is named after the provider.
func (p Package) Executable() (string, bool) {
	entries, _ := os.ReadDir(p.Dir)
	for _, entry := range entries {
		if !entry.IsDir() && p.Provider.Names(entry.Name()) {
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

// IsUpstream reports whether launching the package launches something other than runshim.
func (p Package) IsUpstream() bool {
	executable, ok := p.Executable()
	return ok && !IsRunshim(executable)
}

// Inner is where a bundle keeps upstream's whole package, unchanged.
func (p Package) Inner() Package { return p.At(filepath.Join(p.Dir, InnerDir)) }

// Beside is where the link or the folder that init made goes when a thin package
// takes its place. Terraform passes it over as another platform's. A relative
// link still leads to the same target, and a copy of .terraform/providers
// includes it.
func (p Package) Beside() Package { return p.At(p.Dir + ".upstream") }

// At returns the same provider's package in another directory.
func (p Package) At(dir string) Package { return Package{p.Provider, dir} }

// Hash returns the package's "h1:" hash, which covers file names and contents.
// It reads the files only if one has changed since it last did.
func (p Package) Hash() (lockfile.Hash, error) { return p.hashWithout("") }

func (p Package) hashWithout(omitted string) (lockfile.Hash, error) {
	dir, err := filepath.EvalSymlinks(p.Dir)
	if err != nil {
		return "", err
	}
	names, err := dirhash.DirFiles(dir, "")
	if err != nil {
		return "", err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == omitted })
	var paths []string
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	hash, err := diskcache.Checksum("h1 of "+dir, paths, func() (string, error) {
		return dirhash.Hash1(names, func(name string) (io.ReadCloser, error) { return os.Open(filepath.Join(dir, name)) })
	})
	if err != nil {
		return "", fmt.Errorf("hashing %s: %w", p.Dir, err)
	}
	return lockfile.Hash(hash), nil
}
