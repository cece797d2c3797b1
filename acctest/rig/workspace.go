package rig

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"runshim/acctest/emulator"
	"runshim/acctest/standby"
	"runshim/acctest/tools"
)

// Setup describes a workspace. The zero value is the newest Terraform and
// upstream, in a new directory, with a new emulator.
type Setup struct {
	CLI      tools.Tool
	Upstream string // the google provider's version
	Dir      string
	Emulator *emulator.Emulator // the caller closes one that it supplies
	// Plain starts upstream anew at each launch, with its whole schema, also under
	// -short. Set it for a test of processes, logs, sizes or the schema.
	Plain bool
}

// Workspace is a root module with its own home directory and Cloud Run
// project. Commands may run in it at the same time, but not while Setenv does.
type Workspace struct {
	Dir      string
	Home     string
	CLI      tools.Tool
	CLIPath  string
	Mirror   tools.Mirror
	Emulator *emulator.Emulator

	rig          *Rig
	keeper       *standby.Keeper // nil if upstream is launched plainly
	ownsEmulator bool
	overrides    map[string]string
	block        string // the file that SetBlock wrote
}

// Workspace makes a workspace, fetching the tools that it needs.
func (r *Rig) Workspace(ctx context.Context, setup Setup) (*Workspace, error) {
	w := &Workspace{CLI: cmp.Or(setup.CLI, tools.Terraform115), Emulator: setup.Emulator, rig: r, overrides: map[string]string{}}
	var err error
	if w.CLIPath, err = r.Tools.Path(ctx, w.CLI); err != nil {
		return nil, err
	}
	if w.Mirror, err = r.Tools.Mirror(ctx, cmp.Or(setup.Upstream, tools.LatestUpstream)); err != nil {
		return nil, err
	}
	root, err := os.MkdirTemp(r.dir, "w")
	if err != nil {
		return nil, err
	}
	w.Home, w.Dir = filepath.Join(root, "home"), cmp.Or(setup.Dir, filepath.Join(root, "work"))
	for _, dir := range []string{w.Home, w.Dir} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
	}
	if short() && !setup.Plain {
		binary := w.Mirror.Binary(w.Registry(), "google")
		if w.Mirror, err = r.stubMirror(w.Mirror.Version); err != nil {
			return nil, err
		}
		if w.keeper, err = standby.Start(binary, filepath.Join(root, "standby")); err != nil {
			return nil, err
		}
	}
	if err := w.writeCLIConfigs(); err != nil {
		return nil, err
	}
	if w.Emulator == nil {
		w.Emulator, w.ownsEmulator = emulator.Start(emulator.Options{}), true
	}
	return w, nil
}

// Close stops the workspace's emulator and providers. Its files go when the rig closes.
func (w *Workspace) Close() {
	if w.keeper != nil {
		w.keeper.Close()
	}
	if w.ownsEmulator {
		w.Emulator.Close()
	}
}

// Write writes a file under Dir, making its directory.
func (w *Workspace) Write(name, content string) error {
	path := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}

// Registry returns the host under which this workspace's CLI installs "hashicorp/google".
func (w *Workspace) Registry() string {
	if w.CLI.Product == tools.OpenTofu {
		return tools.OpenTofuRegistry
	}
	return tools.TerraformRegistry
}
