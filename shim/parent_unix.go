//go:build unix

package shim

import (
	"os"
	"time"
)

// awaitExit returns once the parent process has ended. A killed Terraform tells
// its providers nothing.
func awaitExit(parent int) {
	for os.Getppid() == parent {
		time.Sleep(200 * time.Millisecond)
	}
}
