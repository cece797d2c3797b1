package install

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// exclude waits until no other runshim is changing dir, and keeps them out
// until release is called or the process ends.
func exclude(dir string) (release func(), err error) {
	path := filepath.Join(dir, ".runshim.lock")
	for {
		lock := flock.New(path)
		if err := lock.Lock(); err != nil {
			return nil, fmt.Errorf("cannot write in %s: %w", dir, err)
		}
		held, err := lock.Stat()
		if err != nil {
			_ = lock.Unlock()
			return nil, err
		}
		if current, err := os.Stat(path); err == nil && os.SameFile(held, current) {
			return func() {
				_ = os.Remove(path) // Windows refuses, and keeps an empty file
				_ = lock.Unlock()
			}, nil
		}
		_ = lock.Unlock() // the previous holder removed this file
	}
}
