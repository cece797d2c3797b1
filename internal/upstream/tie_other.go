//go:build unix && !linux

package upstream

import (
	"os"
	"os/exec"
)

func prepareTie(*exec.Cmd) {}

// tie ends the child when runshim dies. Only Linux's kernel does that on request.
func tie(child *os.Process) (untie func()) {
	w, err := startWatchdog(child)
	if err != nil {
		// A child that may outlive a kill is better than no plan.
		return func() {}
	}
	return w.dismiss
}
