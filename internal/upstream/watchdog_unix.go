//go:build unix

package upstream

import (
	"os"
	"os/exec"
	"strconv"
)

// A watchdog is a shell that kills a process when a pipe from runshim closes,
// as it does however runshim ends.
type watchdog struct {
	shell *exec.Cmd
	leash *os.File
}

func startWatchdog(child *os.Process) (*watchdog, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	shell := exec.Command("/bin/sh", "-c", `trap '' INT HUP TERM; read -r _; kill -9 "$0"`, strconv.Itoa(child.Pid))
	shell.Stdin = r
	if err := shell.Start(); err != nil {
		_ = w.Close()
		return nil, err
	}
	return &watchdog{shell, w}, nil
}

// dismiss ends the watchdog before it can kill a process that reuses the id.
func (w *watchdog) dismiss() {
	_ = w.shell.Process.Kill()
	_ = w.shell.Wait()
	_ = w.leash.Close()
}
