//go:build unix

package upstream

import (
	"os/exec"
	"syscall"
	"testing"
)

func TestWatchdog(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*watchdog, *exec.Cmd)
		want syscall.Signal
	}{
		"runshim dies": {func(w *watchdog, _ *exec.Cmd) {
			_ = w.leash.Close()
			_ = w.shell.Wait()
		}, syscall.SIGKILL},
		"dismissed": {func(w *watchdog, child *exec.Cmd) {
			w.dismiss()
			_ = child.Process.Signal(syscall.SIGTERM)
		}, syscall.SIGTERM},
	} {
		t.Run(name, func(t *testing.T) {
			child := exec.Command("sleep", "60")
			must(t, child.Start())
			w, err := startWatchdog(child.Process)
			must(t, err)
			c.end(w, child)
			_ = child.Wait()
			if got := child.ProcessState.Sys().(syscall.WaitStatus).Signal(); got != c.want {
				t.Errorf("the child ended by %v, want %v", got, c.want)
			}
		})
	}
}
