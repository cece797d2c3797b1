package tfcli

import (
	"os/exec"
	"path/filepath"
	"strings"
)

// Command is a CLI's command line, split at the subcommand.
type Command struct {
	Program    string
	Global     []string // options before the subcommand
	Subcommand string
	Args       []string
}

// ParseCommand splits argv, which must not be empty.
func ParseCommand(argv []string) Command {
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

// Installs reports whether the command selects and fetches providers, and so
// must not see a development override.
func (c Command) Installs() bool {
	if c.Subcommand == "providers" && len(c.Args) > 0 {
		return c.Args[0] == "lock" || c.Args[0] == "mirror"
	}
	return c.Subcommand == "init"
}
