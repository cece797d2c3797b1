//go:build unix

package scratch

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func startSweeper(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	sweeper := exec.Command(self, SweepCommand, strconv.Itoa(os.Getpid()), dir)
	sweeper.Dir = "/"
	sweeper.Env = []string{}
	sweeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of Ctrl-C
	if err := sweeper.Start(); err != nil {
		return err
	}
	return sweeper.Process.Release()
}

// awaitOrphaning polls. A pipe would close too early under a program that
// closes inherited files, and too late under one that starts a daemon.
func awaitOrphaning(owner int) {
	for os.Getppid() == owner {
		time.Sleep(25 * time.Millisecond)
	}
}
