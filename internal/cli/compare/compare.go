// Package compare plans a root module twice, with upstream alone and through
// runshim, and reports the difference. A report holds addresses, attribute
// names and counts, and never a value.
package compare

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"runshim/internal/cli/override"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
)

// Comparison says what to plan.
type Comparison struct {
	Repo     locate.Repository
	Command  tfcli.Command // a plan command
	Config   tfcli.Config
	Binary   string    // runshim
	Scratch  string    // an empty private directory, for the plan files
	Progress io.Writer // one line per stage
}

// Run plans both sides. Each overrides the pinned packages, so the result does
// not depend on whether or how runshim is installed.
func (c Comparison) Run(ctx context.Context) (Report, error) {
	alone, wrapped, err := c.sides()
	if err != nil {
		return Report{}, err
	}
	c.progress("Planning with upstream alone (1 of 2)...")
	before, err := alone.plan(ctx)
	if err != nil {
		return Report{}, err
	}
	c.progress("Planning through runshim (2 of 2)...")
	after, err := wrapped.plan(ctx)
	if err != nil {
		return Report{}, err
	}
	var known schemas
	if before.updates() || after.updates() {
		c.progress("Comparing...")
		if known, err = alone.schemas(ctx); err != nil {
			return Report{}, err
		}
	}
	return newReport(before, after, known), nil
}

func (c Comparison) progress(line string) { _, _ = fmt.Fprintln(c.Progress, line) }

// sides lays out a runshim package per pin; upstream alone is the package inside it.
func (c Comparison) sides() (alone, wrapped side, err error) {
	aloneDirs, wrappedDirs := map[string]string{}, map[string]string{}
	for i, pin := range c.Repo.Pins {
		upstream, err := upstreamOf(pin)
		if err != nil {
			return side{}, side{}, err
		}
		pkg := pin.Package.At(filepath.Join(c.Scratch, strconv.Itoa(i)))
		if err := override.Link(filepath.Join(pkg.Dir, pkg.Provider.FileName()), c.Binary); err != nil {
			return side{}, side{}, err
		}
		if err := override.Link(filepath.Join(pkg.Inner().Dir, pkg.Provider.FileName()), upstream); err != nil {
			return side{}, side{}, err
		}
		aloneDirs[pin.Address.String()], wrappedDirs[pin.Address.String()] = pkg.Inner().Dir, pkg.Dir
	}
	if alone, err = c.side("upstream", "with upstream alone", aloneDirs); err != nil {
		return side{}, side{}, err
	}
	wrapped, err = c.side("runshim", "through runshim", wrappedDirs)
	wrapped.env = override.Setenv(wrapped.env, "RUNSHIM_EXPLAIN", "1")
	return alone, wrapped, err
}

func (c Comparison) side(name, label string, dirs map[string]string) (side, error) {
	dir := filepath.Join(c.Scratch, name)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return side{}, err
	}
	env, err := override.Environ(filepath.Join(dir, "cli.tfrc"), c.Config, dirs)
	return side{label: label, command: c.Command, env: env, planFile: filepath.Join(dir, "plan")}, err
}

func upstreamOf(pin locate.Pin) (string, error) {
	if path, err := pin.Package.Provider.FromEnvironment(); path != "" || err != nil {
		return path, err
	}
	upstream, err := pin.Upstream()
	if err != nil {
		return "", err
	}
	path, _ := upstream.Executable()
	return path, nil
}
