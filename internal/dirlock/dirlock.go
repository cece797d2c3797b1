// Package dirlock makes commands on one root module wait for each other. A lock
// leaves no file in the root module and ends with its process. It is not
// re-entrant: a second one on the same directory waits for the first.
package dirlock

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// HeldVariable names, for a program that runshim starts, the directory that runshim
// holds meanwhile. A wrapper of the CLI may run `runshim install` there, which
// would otherwise wait for ever.
const HeldVariable = "RUNSHIM_INTERNAL_HELD"

const retryDelay = 25 * time.Millisecond

// Exclusive waits until no other command works in any of the directories, and keeps
// all others waiting until release is called.
func Exclusive(ctx context.Context, dirs ...string) (release func(), err error) {
	return take(ctx, dirs, (*flock.Flock).TryLockContext)
}

// Shared is Exclusive for a command that only reads. Such commands run side by side.
func Shared(ctx context.Context, dirs ...string) (release func(), err error) {
	return take(ctx, dirs, (*flock.Flock).TryRLockContext)
}

type waitFunc func(*flock.Flock, context.Context, time.Duration) (bool, error)

// take goes in the order of the real paths, so that no command waits for one that waits for it.
func take(ctx context.Context, dirs []string, wait waitFunc) (func(), error) {
	dirs = realPaths(dirs...)
	if held := realPaths(os.Getenv(HeldVariable)); len(held) > 0 && slices.Contains(dirs, held[0]) {
		return func() {}, nil
	}
	var locks []*flock.Flock
	release := func() {
		for _, lock := range locks {
			_ = lock.Unlock()
		}
	}
	for _, dir := range dirs {
		lock := lockOf(dir)
		locks = append(locks, lock)
		// Some network file systems lock no directory. A command must work there all the same.
		if _, err := wait(lock, ctx, retryDelay); err != nil && ctx.Err() != nil {
			release()
			return nil, fmt.Errorf("waiting for other runshim commands in %s: %w", dir, err)
		}
	}
	return release, nil
}

// realPaths returns those of the directories that exist, sorted, and each once.
func realPaths(dirs ...string) []string {
	var paths []string
	for _, dir := range dirs {
		absolute, _ := filepath.Abs(dir)
		if path, err := filepath.EvalSymlinks(absolute); err == nil && dir != "" {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
