package tfcli

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Command is a CLI's command line, split at the subcommand.
type Command struct {
	Program    string
	Global     []string // options before the subcommand
	Subcommand string
	Args       []string
}

// ParseCommand splits argv. An empty one gives the zero Command.
func ParseCommand(argv []string) Command {
	if len(argv) == 0 {
		return Command{}
	}
	command := Command{Program: argv[0]}
	for i, arg := range argv[1:] {
		if !strings.HasPrefix(arg, "-") {
			command.Subcommand, command.Args = arg, argv[i+2:]
			break
		}
		command.Global = append(command.Global, arg)
	}
	return command
}

// Dir is the root module that the command works in, when it is started in start.
func (c Command) Dir(start string) string {
	var dir string
	for _, option := range c.Global {
		if value, ok := strings.CutPrefix(option, "-chdir="); ok {
			dir = value
		}
	}
	if filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(start, dir)
}

// Option returns the first of the named options that the subcommand is given, or "".
func (c Command) Option(names ...string) string {
	for _, arg := range c.Args {
		if name, _, _ := strings.Cut(strings.Replace(arg, "--", "-", 1), "="); slices.Contains(names, name) {
			return name
		}
	}
	return ""
}

// Executable returns the absolute path of the program that a shell in start would run.
func (c Command) Executable(start string) (string, error) {
	program := c.Program
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		start, err := filepath.Abs(start)
		if err != nil {
			return "", err
		}
		program = filepath.Join(start, program)
	}
	return exec.LookPath(program)
}

// Binary is Executable for a caller that reads what the CLI prints. The GitHub
// actions setup-terraform and setup-opentofu rename the CLI to terraform-bin or
// tofu-bin, and put a wrapper in its place that copies all output, secrets
// included, into the step's outputs. Binary passes over that wrapper.
func (c Command) Binary(start string) (string, error) {
	program, err := c.Executable(start)
	renamed := c // on Windows the wrapper has no extension, and is not found
	if target, err := filepath.EvalSymlinks(program); err == nil && program != "" {
		renamed.Program = target
	}
	renamed.Program += renamedSuffix
	if binary, err := renamed.Executable(start); err == nil {
		return binary, nil
	}
	return program, err
}

const renamedSuffix = "-bin"

// Installs reports whether the command selects and fetches providers, and so
// must not see a development override.
func (c Command) Installs() bool {
	if c.Subcommand == "providers" && len(c.Args) > 0 {
		return c.Args[0] == "lock" || c.Args[0] == "mirror"
	}
	return c.Subcommand == "init"
}
