package dirlock

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// lockOf locks a temporary file that is named after the directory, since Windows
// cannot lock a directory.
func lockOf(dir string) *flock.Flock {
	name := fmt.Sprintf("runshim-%x.lock", sha256.Sum256([]byte(strings.ToLower(dir))))
	return flock.New(filepath.Join(os.TempDir(), name))
}
