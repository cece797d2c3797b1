// Package rig runs a real CLI and a real google provider, alone or through
// runshim, against the emulator, in an environment that shares nothing with
// the user's.
//
//	r, err := rig.New(os.Stderr)
//	defer r.Close()
//	w, err := r.Workspace(ctx, rig.Setup{CLI: tools.OpenTofu111, Upstream: "6.11.1"})
//	defer w.Close()
//	err = w.Write("main.tf", configuration)
//	result, err := w.Must(ctx, rig.Runshim, "apply", "-auto-approve")
package rig

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"runshim/acctest/standby"
	"runshim/acctest/tools"
)

const buildTimeout = 15 * time.Minute

// Rig holds what workspaces share: the tools, one build of runshim and
// runshim's cache. Make one per process. Its methods may be called from any goroutine.
type Rig struct {
	// Tools is the cache of CLIs and providers.
	Tools *tools.Cache

	dir   string
	start string // a directory inside the module
	build func() error

	mu    sync.Mutex
	stubs map[string]tools.Mirror // by pin
}

// New returns a rig that reports fetching and building to progress.
func New(progress io.Writer) (*Rig, error) {
	cache, err := tools.Open(progress)
	if err != nil {
		return nil, err
	}
	start, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "runshim")
	if err != nil {
		return nil, err
	}
	r := &Rig{Tools: cache, dir: dir, start: start, stubs: map[string]tools.Mirror{}}
	r.build = sync.OnceValue(func() error {
		_, _ = fmt.Fprintln(progress, "Building runshim ...")
		return r.buildRunshim()
	})
	return r, nil
}

// Close removes the build and the files of every workspace.
func (r *Rig) Close() { _ = os.RemoveAll(r.dir) }

// Bin returns a directory with runshim, built from the module that holds the
// working directory, under its own name and both providers' names.
func (r *Rig) Bin() (string, error) { return r.bin(), r.build() }

func (r *Rig) bin() string { return filepath.Join(r.dir, "bin") }

// Runshim returns the path of the runshim command in Bin.
func (r *Rig) Runshim() (string, error) {
	bin, err := r.Bin()
	return filepath.Join(bin, tools.Executable("runshim")), err
}

func (r *Rig) buildRunshim() error {
	runshim := filepath.Join(r.bin(), tools.Executable("runshim"))
	if err := r.goBuild("runshim", runshim, ""); err != nil {
		return err
	}
	for _, provider := range providers {
		if err := os.Link(runshim, filepath.Join(r.bin(), tools.Executable("terraform-provider-"+provider))); err != nil {
			return err
		}
	}
	return nil
}

// stubMirror returns a mirror that has package standby's stub in place of upstream.
func (r *Rig) stubMirror(pin string) (tools.Mirror, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if mirror, ok := r.stubs[pin]; ok {
		return mirror, nil
	}
	stub, mirror := filepath.Join(r.dir, "stub-"+pin), tools.Mirror{Dir: filepath.Join(r.dir, "mirror-"+pin), Version: pin}
	if err := r.goBuild(standby.Stub, stub, "-X main.pin="+pin); err != nil {
		return mirror, err
	}
	if err := mirror.Publish(stub); err != nil {
		return mirror, err
	}
	r.stubs[pin] = mirror
	return mirror, nil
}

func (r *Rig) goBuild(pkg, program, linkFlags string) error {
	ctx, cancel := context.WithTimeout(context.Background(), buildTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w "+linkFlags, "-o", program, pkg)
	cmd.Dir = r.start
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", pkg, err, strings.TrimSpace(string(output)))
	}
	return nil
}

var providers = []string{"google", "google-beta"}
