package upstream

import (
	"os"
	"os/exec"
	"syscall"
)

// prepareTie has the kernel kill the child when runshim dies.
func prepareTie(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}

func tie(*os.Process) (untie func()) { return func() {} }
