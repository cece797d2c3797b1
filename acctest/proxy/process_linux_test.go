package proxy

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"runshim/acctest/emulator"
	"runshim/acctest/machine"
	"runshim/acctest/proctree"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

// holdUpdate starts an apply, and returns once an update is waiting at the emulator.
func (p *project) holdUpdate() (*exec.Cmd, *emulator.Hold) {
	p.T.Helper()
	p.configure("edited")
	apply, hold := p.Command(p.T.Context(), rig.Runshim, p.CLIPath, "apply", "-auto-approve"), p.Emulator.HoldWrites()
	rt.Must(p.T, apply.Start())
	select {
	case <-hold.Arrived():
	case <-time.After(rig.CommandTimeout):
		p.T.Fatal("no write arrived")
	}
	return apply, hold
}

// await waits for a condition. The deadline only ends a test that has failed.
func await(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw that %s", what)
		}
	}
}

func TestBothProcessesAreStoppedAndDieWithRunshim(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{Upstream: machine.SmallUpstream, Plain: true})
	p.apply(0, "created")
	log := filepath.Join(t.TempDir(), "log")
	p.Setenv("TF_LOG", "trace")
	p.Setenv("TF_LOG_PATH", log)
	apply, _ := p.holdUpdate()
	runshim := proctree.Children(apply.Process.Pid)[0]
	upstreams := proctree.Children(runshim)
	if len(upstreams) != 2 {
		t.Fatalf("runshim has the children %v", upstreams)
	}

	rt.Must(t, apply.Process.Signal(os.Interrupt))
	await(t, "both were told to stop", func() bool { return strings.Count(rt.Read(t, log), "Closing all our contexts") == 2 })

	rt.Must(t, syscall.Kill(runshim, syscall.SIGKILL))
	_ = apply.Wait()
	await(t, "both have ended", func() bool { return !slices.ContainsFunc(upstreams, proctree.Running) })
}

func TestNothingIsWrittenIfTheSecondProcessDoesNotStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, rig.Setup{Upstream: machine.SmallUpstream})
	p.apply(0, "created")
	// Each runshim process can start this once.
	script := filepath.Join(t.TempDir(), "provider")
	rt.Must(t, os.WriteFile(script, fmt.Appendf(nil, `#!/bin/sh
[ -e "$0.$PPID" ] && echo out of memory >&2 && exit 1
: > "$0.$PPID"
exec %q
`, p.Mirror.Binary(p.Registry(), "google")), 0o755))
	p.Setenv("RUNSHIM_UPSTREAM", script)
	before := len(p.Emulator.Requests())
	rt.Contains(t, p.apply(1, "edited").Unwrapped(), "Nothing was written", "out of memory", "RUNSHIM_DISABLE=proxy")
	p.WroteNothingSince(before, "apply")

	p.Setenv("RUNSHIM_DISABLE", "proxy")
	p.apply(0, "edited")
	p.Live("env.MODE", "edited")
}
