package tools

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// DirVariable names the environment variable that moves the cache.
const DirVariable = "RUNSHIM_TEST_TOOLS"

const fetchTimeout = 10 * time.Minute

// A source puts a tool's executable somewhere under a directory.
type source interface {
	fmt.Stringer
	fetch(ctx context.Context, tool Tool, dir string) error
}

// Cache is a directory of tools. Any number of goroutines and processes may share one.
type Cache struct {
	dir      string
	source   source
	progress io.Writer
}

// Open returns the user's cache. Missing tools come from conda-forge when
// micromamba is on PATH, otherwise from their makers; each fetch is reported
// to progress.
func Open(progress io.Writer) (*Cache, error) {
	dir := os.Getenv(DirVariable)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("no place to cache test tools (set %s): %w", DirVariable, err)
		}
		dir = filepath.Join(base, "runshim-test-tools")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("resolving %s: %w", DirVariable, err)
	}
	cache := &Cache{dir: dir, source: makers{openTofuURL: openTofuReleases}, progress: progress}
	if micromamba, err := exec.LookPath("micromamba"); err == nil {
		cache.source = condaForge{micromamba}
	}
	return cache, nil
}

// Path returns the tool's executable, which is alone in its directory. It
// fetches the tool if the cache lacks it.
func (c *Cache) Path(ctx context.Context, tool Tool) (string, error) {
	name := Executable(tool.Command())
	dir, err := c.entry(ctx, tool.String(), func(dir string) error {
		return c.fetch(ctx, tool, filepath.Join(dir, name))
	})
	if err != nil {
		return "", fmt.Errorf("cannot get %s %s from %s (to supply it yourself, put it at %s): %w",
			tool.Product, tool.Version, c.source, filepath.Join(c.dir, tool.String(), name), err)
	}
	return filepath.Join(dir, name), nil
}

// entry returns a directory of the cache, calling fill if it does not exist.
// The directory appears complete or not at all.
func (c *Cache) entry(ctx context.Context, name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(c.dir, name)
	if exists(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(c.dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return "", fmt.Errorf("locking %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()
	if exists(dir) {
		return dir, nil
	}

	partial := dir + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return "", err
	}
	if err := os.Mkdir(partial, 0o755); err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	if err := fill(partial); err != nil {
		return "", err
	}
	return dir, os.Rename(partial, dir)
}

func (c *Cache) fetch(ctx context.Context, tool Tool, destination string) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	_, _ = fmt.Fprintf(c.progress, "Fetching %s %s from %s ...\n", tool.Product, tool.Version, c.source)

	unpacked := filepath.Join(filepath.Dir(destination), "unpacked")
	if err := c.source.fetch(ctx, tool, unpacked); err != nil {
		return err
	}
	executable, err := findExecutable(unpacked, tool)
	if err != nil {
		return err
	}
	if err := os.Rename(executable, destination); err != nil {
		return err
	}
	if err := os.Chmod(destination, 0o755); err != nil {
		return err
	}
	return os.RemoveAll(unpacked)
}

// findExecutable looks through an unpacked package. A provider's file name
// ends in its version and, in some builds, a protocol number.
func findExecutable(dir string, tool Tool) (string, error) {
	var found string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		if entry.Name() == Executable(tool.Command()) || strings.HasPrefix(entry.Name(), tool.Command()+"_v") {
			found = path
			return fs.SkipAll
		}
		return nil
	})
	if err == nil && found == "" {
		return "", fmt.Errorf("the package holds no %s executable", tool.Command())
	}
	return found, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
