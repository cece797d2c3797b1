//go:build unix

package tfcli

import (
	"os"
	"os/exec"
	"syscall"
)

// interruptOnce has a cancelled command stop in order and release the state
// lock. Its own session keeps the terminal's Ctrl-C from arriving as a
// second interrupt, at which Terraform quits at once.
func interruptOnce(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
}
