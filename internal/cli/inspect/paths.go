package inspect

import (
	"path/filepath"

	"runshim/internal/locate"
)

// Short returns path relative to the root module, if it lies inside.
func Short(repo locate.Repository, path string) string {
	if relative, err := filepath.Rel(repo.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Relative returns the way from the root module to a file, with slashes.
func Relative(repo locate.Repository, path string) string {
	dir := repo.Dir
	// Settings files are found by the folders as they are on disk.
	if onDisk, err := filepath.EvalSymlinks(dir); err == nil && Short(repo, path) == path {
		dir = onDisk
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
