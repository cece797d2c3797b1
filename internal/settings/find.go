package settings

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	fileName = ".runshim.hcl"
	maxSize  = 1 << 20
)

// find returns RUNSHIM_CONFIG, or else the nearest file from dir up to the
// folder with .git. Outside a repository only dir counts, so that a stray file
// in a home or temporary folder hides nothing. No file is no error.
func find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("cannot look for %s: %w", fileName, err)
	}
	if path := os.Getenv("RUNSHIM_CONFIG"); path != "" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if !exists(path) {
			return "", fmt.Errorf("RUNSHIM_CONFIG names %s, which does not exist: correct the variable or unset it", path)
		}
		return path, nil
	}
	for _, folder := range upToRepository(dir) {
		if path := filepath.Join(folder, fileName); exists(path) {
			return path, nil
		}
	}
	return "", nil
}

func upToRepository(dir string) []string {
	// Follow the folders as they are on disk: the working directory may be
	// known by a link that lies outside the repository.
	if onDisk, err := filepath.EvalSymlinks(dir); err == nil {
		dir = onDisk
	}
	folders := []string{dir}
	for !exists(filepath.Join(dir, ".git")) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return folders[:1]
		}
		dir, folders = parent, append(folders, parent)
	}
	return folders
}

// exists counts a dangling link, so that reading it fails aloud.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// read returns the file as UTF-8, whichever byte order mark it starts with.
func read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file: replace it with one", path)
	case info.Size() > maxSize:
		return nil, fmt.Errorf("%s is larger than 1 MiB: check that it is the right file, and shorten its lists with *", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	// To HCL a lone carriage return ends no line, so one comment would silently
	// swallow the rest of such a file.
	return []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))), nil
}
