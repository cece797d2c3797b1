//go:build unix

package dirlock

import (
	"os"

	"github.com/gofrs/flock"
)

// lockOf locks the directory itself, which needs no right to write.
func lockOf(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
