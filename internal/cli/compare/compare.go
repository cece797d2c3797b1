// Package compare plans a root module twice, with upstream alone and through
// runshim, and reports the difference. A report holds addresses, attribute
// names and counts, and never a value.
package compare

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/override"
	"runshim/internal/cli/tfcli"
	"runshim/internal/locate"
)

// Comparison says what to plan.
type Comparison struct {
	binary  string // runshim
	dir     string // where the CLI starts
	program string // the CLI's executable
	command tfcli.Command
	repo    locate.Repository
	config  tfcli.Config
}

// New prepares to run a plan command in dir. With no command, it picks the CLI.
func New(dir string, planCommand []string) (c Comparison, err error) {
	if c.dir, err = filepath.Abs(dir); err != nil {
		return c, err
	}
	if len(planCommand) > 0 {
		c.command = tfcli.ParseCommand(planCommand)
	}
	if c.repo, err = locate.Open(c.command.Dir(c.dir)); err != nil {
		return c, err
	}
	if err := c.repo.RequirePins(); err != nil {
		return c, err
	}
	flavor, known := tfcli.FlavorOf(c.command.Program)
	if !known {
		flavor = tfcli.Pick(c.repo.Pins)
	}
	if len(planCommand) == 0 {
		c.command.Program = string(flavor)
	}
	if c.program, err = c.command.Executable(c.dir); err != nil {
		return c, fmt.Errorf("put terraform or tofu on PATH, or name it, as in `runshim compare -- /path/to/terraform plan`: %w", err)
	}
	if c.config, err = tfcli.LoadConfig(flavor); err != nil {
		return c, err
	}
	c.binary, err = os.Executable()
	return c, err
}

// Run plans both sides. Each overrides the pinned packages, so the result does
// not depend on whether or how runshim is installed. The plan files lie below
// scratch, which must be private, and progress is told of each stage.
func (c Comparison) Run(ctx context.Context, scratch string, progress func(stage string)) (Report, error) {
	alone, wrapped, err := c.sides(scratch)
	if err != nil {
		return Report{}, err
	}
	progress("Planning with upstream alone (1 of 2)...")
	before, err := alone.plan(ctx)
	if err != nil {
		return Report{}, err
	}
	progress("Planning through runshim (2 of 2)...")
	after, err := wrapped.plan(ctx)
	if err != nil {
		return Report{}, err
	}
	var known schemas
	if before.updates() || after.updates() {
		progress("Comparing...")
		if known, err = alone.schemas(ctx); err != nil {
			return Report{}, err
		}
	}
	return newReport(before, after, known), nil
}

// sides lays out a runshim package per pin; upstream alone is the package inside it.
func (c Comparison) sides(scratch string) (alone, wrapped side, err error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return side{}, side{}, err
	}
	aloneDirs, wrappedDirs := map[string]string{}, map[string]string{}
	for i, pin := range c.repo.Pins {
		upstream, err := upstreamOf(pin)
		if err != nil {
			return side{}, side{}, err
		}
		pkg := pin.Package.At(filepath.Join(dir, strconv.Itoa(i)))
		if err := override.Link(filepath.Join(pkg.Dir, pkg.Provider.FileName()), c.binary); err != nil {
			return side{}, side{}, err
		}
		if err := override.Link(filepath.Join(pkg.Inner().Dir, pkg.Provider.FileName()), upstream); err != nil {
			return side{}, side{}, err
		}
		aloneDirs[pin.Address.String()], wrappedDirs[pin.Address.String()] = pkg.Inner().Dir, pkg.Dir
	}
	if len(guard.Files(c.repo)) > 0 {
		// Upstream refuses the guard. With every rule off, runshim only takes that out.
		aloneDirs = wrappedDirs
	}
	if alone, err = c.side(filepath.Join(dir, "upstream"), "with upstream alone", aloneDirs); err != nil {
		return side{}, side{}, err
	}
	alone.env = override.Setenv(alone.env, "RUNSHIM_DISABLE", "all")
	wrapped, err = c.side(filepath.Join(dir, "runshim"), "through runshim", wrappedDirs)
	wrapped.env = override.Setenv(wrapped.env, "RUNSHIM_EXPLAIN", "1")
	return alone, wrapped, err
}

// side returns a side whose files have names that start with stem.
func (c Comparison) side(stem, label string, dirs map[string]string) (side, error) {
	env, err := override.Configure(override.Environ(c.dir), stem+".tfrc", c.config, dirs)
	env = override.Setenv(env, "RUNSHIM_REPORT", "") // which is for ordinary plans
	return side{label: label, dir: c.dir, program: c.program, command: c.command, env: env, planFile: stem + ".plan"}, err
}

func upstreamOf(pin locate.Pin) (string, error) {
	if path, err := pin.Package.Provider.FromEnvironmentIn(pin.Root); path != "" || err != nil {
		return path, err
	}
	upstream, err := pin.Upstream()
	if err != nil {
		return "", err
	}
	path, _ := upstream.Executable()
	return path, nil
}
