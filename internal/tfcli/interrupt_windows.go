package tfcli

import "os/exec"

// interruptOnce has a cancelled command stop in order and release the state
// lock. The console has already sent it Ctrl-C.
func interruptOnce(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return nil }
}
