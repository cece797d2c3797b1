package install

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// busyName is the file that runshim holds while it changes a data directory or a mirror.
const busyName = ".runshim.lock"

// exclude waits until no other runshim holds the file at path, and holds it
// until release is called or the process ends.
func exclude(path string) (release func(), err error) {
	for {
		lock := flock.New(path)
		if err := lock.Lock(); err != nil {
			return nil, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), err)
		}
		held, err := lock.Stat()
		if err != nil {
			_ = lock.Unlock()
			return nil, err
		}
		if current, err := os.Stat(path); err == nil && os.SameFile(held, current) {
			return func() {
				stillThere := os.Remove(path) != nil
				_ = lock.Unlock()
				if stillThere {
					_ = os.Remove(path) // Windows removes only a file that nobody has open
				}
			}, nil
		}
		_ = lock.Unlock() // the previous holder removed this file
	}
}
