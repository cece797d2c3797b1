package trust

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

	"github.com/tidwall/gjson"

	"runshim/acctest/emulator"
	"runshim/acctest/proctree"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

const twoServices = `
resource "google_cloud_run_v2_service" "first" {
  name     = "first"
  location = "us-central1"
  template {
    containers { image = "example.com/app:1" }
  }
}

resource "google_cloud_run_v2_service" "second" {
  name        = "second"
  location    = "us-central1"
  description = google_cloud_run_v2_service.first.uri
  template {
    containers { image = "example.com/app:1" }
  }
}
`

// A heldApply is an apply whose first write is waiting at the emulator.
type heldApply struct {
	workspace
	cmd  *exec.Cmd
	hold *emulator.Hold
	log  string
}

func (w workspace) holdApply(route rig.Route) heldApply { return w.holdApplyOf(twoServices, route) }

func (w workspace) holdApplyOf(configuration string, route rig.Route) heldApply {
	t := w.T
	w.configure(configuration)
	a := heldApply{w, w.Command(t.Context(), route, w.CLIPath, "apply", "-auto-approve", "-no-color"), w.Emulator.HoldWrites(), filepath.Join(t.TempDir(), "output")}
	output, err := os.Create(a.log)
	rt.Must(t, err)
	defer func() { _ = output.Close() }()
	a.cmd.Stdout, a.cmd.Stderr = output, output
	// Its own group, as a shell gives a command.
	a.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	rt.Must(t, a.cmd.Start())
	select {
	case <-a.hold.Arrived():
	case <-time.After(rig.CommandTimeout):
		t.Fatalf("no write arrived:\n%s", a.output())
	}
	return a
}

func (a heldApply) output() string {
	text, _ := os.ReadFile(a.log)
	return string(text)
}

// onlyChild returns the one process that another is running.
func (a heldApply) onlyChild(pid int) int {
	children := proctree.Children(pid)
	if len(children) != 1 {
		a.T.Fatalf("%s has the children %v", proctree.Program(pid), children)
	}
	return children[0]
}

// await waits for a condition. The deadline only ends a test that has failed.
func (a heldApply) await(what string, ok func() bool) {
	a.T.Helper()
	for deadline := time.Now().Add(rig.CommandTimeout); !ok(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			a.T.Fatalf("never saw that %s:\n%s", what, a.output())
		}
	}
}

// interrupt presses Ctrl-C, and then lets the write through.
func (a heldApply) interrupt() {
	rt.Must(a.T, syscall.Kill(-a.cmd.Process.Pid, syscall.SIGINT))
	a.await("the CLI is stopping", func() bool { return strings.Contains(a.output(), "Stopping operation") })
	a.hold.Release()
	_ = a.cmd.Wait()
}

func TestAnInterruptedEditToASharedFieldCanBeUndone(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{Plain: true})
	rt.Must(t, w.SetBlock(shareImage))
	w.configure(serviceWith("app:1"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	w.holdApplyOf(serviceWith("app:2"), rig.Runshim).interrupt()
	w.wantImage("app:2")
	w.configure(serviceWith("app:1"))
	w.must(rig.Runshim, "apply", "-auto-approve")
	w.wantImage("app:1")
}

func TestCtrlCSavesStateAsUpstreamAloneDoes(t *testing.T) {
	t.Parallel()
	outcomes := map[rig.Route]string{}
	for _, route := range []rig.Route{rig.Upstream, rig.Runshim} {
		a := newWorkspace(t, rig.Setup{Plain: true}).holdApply(route)
		a.interrupt()
		outcomes[route] = fmt.Sprintf("exit %d, state %s, live %v", a.cmd.ProcessState.ExitCode(),
			gjson.Get(a.Read("terraform.tfstate"), "resources.#.instances.0.[attributes.id,status]"), a.Emulator.Refs())
	}
	if got := outcomes[rig.Runshim]; got != outcomes[rig.Upstream] || !strings.Contains(got, "services/first") || strings.Contains(got, "second") {
		t.Errorf("want the first service alone, on both sides:\nupstream: %s\nrunshim:  %s", outcomes[rig.Upstream], got)
	}
}

func TestSIGKILLLeavesNoChild(t *testing.T) {
	for i, victim := range []string{"the CLI", "runshim"} {
		t.Run(victim, func(t *testing.T) {
			t.Parallel()
			a := newWorkspace(t, rig.Setup{Plain: true}).holdApply(rig.Runshim)
			shim := a.onlyChild(a.cmd.Process.Pid)
			chain := []int{a.cmd.Process.Pid, shim, a.onlyChild(shim)}
			rt.Must(t, syscall.Kill(chain[i], syscall.SIGKILL))
			_ = a.cmd.Wait()
			a.await("all have ended", func() bool { return !slices.ContainsFunc(chain, proctree.Running) })
		})
	}
}

// The real provider cannot be made to panic, so a script around it prints what
// Go's runtime would once the provider has been killed in the middle of a call.
func TestUpstreamsPanicReachesTheUser(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, rig.Setup{Plain: true})
	script := filepath.Join(t.TempDir(), "provider")
	rt.Must(t, os.WriteFile(script, fmt.Appendf(nil, `#!/bin/sh
# As in a real panic, the text comes before the connection ends.
crash() {
  printf 'panic: index out of range\n\ngoroutine 7 [running]:\nresource_cloud_run.go:1\n' >&2
  exit 2
}
trap crash TERM
setpriv --pdeathsig KILL %q &
wait
`, w.Mirror.Binary(w.Registry(), "google")), 0o755))
	w.Setenv("RUNSHIM_UPSTREAM", script)
	a := w.holdApply(rig.Runshim)
	rt.Must(t, syscall.Kill(a.onlyChild(a.onlyChild(a.cmd.Process.Pid)), syscall.SIGTERM))
	if err := a.cmd.Wait(); err == nil || !strings.Contains(a.output(), "panic: index out of range") || !strings.Contains(a.output(), "resource_cloud_run.go:1") {
		t.Errorf("%v:\n%s", err, a.output())
	}
}
