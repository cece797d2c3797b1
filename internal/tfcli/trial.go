package tfcli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"runshim/internal/dirlock"
	"runshim/internal/locate"
)

// A Trial is a plan command whose plans are read and thrown away, and the root module
// that it works in. Each plan overrides the pinned packages, so it does not depend on
// whether or how runshim is installed.
type Trial struct {
	Repo locate.Repository

	binary  string // runshim
	dir     string // where the CLI starts
	program string // the CLI's executable
	command Command
	config  Config
}

// NewTrial prepares to run a plan command in dir. With no command, it picks the CLI.
func NewTrial(dir string, planCommand []string) (t Trial, err error) {
	if t.dir, err = filepath.Abs(dir); err != nil {
		return t, err
	}
	t.command = ParseCommand(planCommand)
	if t.Repo, err = locate.Open(t.command.Dir(t.dir)); err != nil {
		return t, err
	}
	if err := t.Repo.RequirePins(); err != nil {
		return t, err
	}
	flavor, known := FlavorOf(t.command.Program)
	if !known {
		flavor = Choose(t.Repo)
	}
	t.command.Program = cmp.Or(t.command.Program, string(flavor))
	if t.program, err = t.command.Binary(t.dir); err != nil {
		return t, fmt.Errorf("put terraform or tofu on PATH, or end the command with `-- /path/to/terraform plan`: %w", err)
	}
	if t.config, err = LoadConfig(flavor); err != nil {
		return t, err
	}
	t.binary, err = os.Executable()
	return t, err
}

// Providers says what a plan runs for each pin. Its value is how an error says so.
type Providers string

// The choices of providers.
const (
	Upstream Providers = "with upstream alone"
	Runshim  Providers = "through runshim"
	// Disabled is runshim with every rule off. It plans as upstream does, but takes
	// out the runshim block, which upstream refuses.
	Disabled Providers = "with runshim's rules off"
)

// Planner returns a planner whose files lie below scratch, which must be private.
func (t Trial) Planner(scratch string, providers Providers) (Planner, error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return Planner{}, err
	}
	dirs := map[string]string{}
	for i, pin := range t.Repo.Pins {
		pkg := pin.Package.At(filepath.Join(dir, strconv.Itoa(i)))
		if err := t.layOut(pkg, pin); err != nil {
			return Planner{}, err
		}
		if providers == Upstream {
			pkg = pkg.Inner()
		}
		dirs[pin.Address.String()] = pkg.Dir
	}
	env, err := Configure(Environ(t.dir), filepath.Join(dir, "cli.tfrc"), t.config, dirs)
	p := Planner{Dir: dir, trial: t, providers: providers, env: env}
	p.Setenv(dirlock.HeldVariable, t.Repo.Dir)
	p.Setenv("RUNSHIM_REPORT", "") // which is for ordinary plans
	if os.Getenv("TF_LOG_PATH") == "" {
		p.Setenv("TF_LOG_PATH", os.DevNull) // a log holds values, and an error quotes standard error
	}
	if providers == Disabled {
		p.Setenv("RUNSHIM_DISABLE", "all")
	}
	return p, err
}

// layOut makes pkg a bundle of this runshim and the pin's upstream.
func (t Trial) layOut(pkg locate.Package, pin locate.Pin) error {
	upstream, err := pkg.Provider.FromEnvironmentIn(pin.Root)
	if upstream == "" && err == nil {
		upstream, err = pin.UpstreamProgram()
	}
	if err != nil {
		return err
	}
	if err := Link(filepath.Join(pkg.Dir, pkg.Provider.FileName()), t.binary); err != nil {
		return err
	}
	return Link(filepath.Join(pkg.Inner().Dir, pkg.Provider.FileName()), upstream)
}
