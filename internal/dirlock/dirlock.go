// Package dirlock makes commands on one root module wait for each other. A lock
// leaves no file in the root module and ends with its process. It is not
// re-entrant: a second one on the same directory waits for the first.
package dirlock

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// HeldVariable names, for a program that runshim starts, the directory that runshim
// holds meanwhile. A wrapper of the CLI may run `runshim install` there, which
// would otherwise wait for ever.
const HeldVariable = "RUNSHIM_INTERNAL_HELD"

const retryDelay = 25 * time.Millisecond

// Exclusive waits until no other command works in dir, and keeps all others
// waiting until release is called.
func Exclusive(ctx context.Context, dir string) (release func(), err error) {
	return take(ctx, dir, (*flock.Flock).TryLockContext)
}

// Shared is Exclusive for a command that only reads. Such commands run side by side.
func Shared(ctx context.Context, dir string) (release func(), err error) {
	return take(ctx, dir, (*flock.Flock).TryRLockContext)
}

func take(ctx context.Context, dir string, wait func(*flock.Flock, context.Context, time.Duration) (bool, error)) (func(), error) {
	if isHeldByCaller(dir) {
		return func() {}, nil
	}
	lock, err := lockOf(dir)
	if err == nil {
		_, err = wait(lock, ctx, retryDelay)
	}
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("waiting for other runshim commands in %s: %w", dir, err)
	}
	// Some network file systems lock no directory. A command must work there all the same.
	return func() { _ = lock.Unlock() }, nil
}

func isHeldByCaller(dir string) bool {
	held, errHeld := os.Stat(os.Getenv(HeldVariable))
	wanted, errWanted := os.Stat(dir)
	return errHeld == nil && errWanted == nil && os.SameFile(held, wanted)
}
