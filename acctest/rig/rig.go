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

	"runshim/acctest/tools"
)

const buildTimeout = 15 * time.Minute

// Rig holds what workspaces share: the tools, one build of runshim and
// runshim's cache. Make one per process. Its methods may be called from any goroutine.
type Rig struct {
	// Tools is the cache of CLIs and providers.
	Tools *tools.Cache

	dir   string
	build func() error
}

// Main is for a package's TestMain: it runs the tests with one rig.
func Main(run func(*Rig)) {
	r, err := New(os.Stderr)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer r.Close()
	run(r)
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
	r := &Rig{Tools: cache, dir: dir}
	r.build = sync.OnceValue(func() error {
		_, _ = fmt.Fprintln(progress, "Building runshim ...")
		return build(start, r.bin())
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

func build(insideModule, bin string) error {
	ctx, cancel := context.WithTimeout(context.Background(), buildTimeout)
	defer cancel()
	runshim := filepath.Join(bin, tools.Executable("runshim"))
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", runshim, "runshim")
	cmd.Dir = insideModule
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building runshim: %w\n%s", err, strings.TrimSpace(string(output)))
	}
	for _, provider := range providers {
		if err := os.Link(runshim, filepath.Join(bin, tools.Executable("terraform-provider-"+provider))); err != nil {
			return err
		}
	}
	return nil
}

var providers = []string{"google", "google-beta"}
