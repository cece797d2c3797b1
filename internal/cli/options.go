package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"runshim/internal/cli/tfcli"
)

// doubleDashes accepts Terraform's spelling of long options, with one dash. It
// stops where another program's command line begins.
func doubleDashes(args []string) []string {
	out := append([]string{}, args...) // never nil, which cobra takes for os.Args
	subcommand := ""
	for i, arg := range out {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case i > 0 && out[i-1] == "--chdir":
		case arg == "--":
			return out
		case len(name) > 2 && name[0] == '-' && name[1] != '-':
			out[i] = "-" + arg
		case strings.HasPrefix(arg, "-"):
		case subcommand == "run" || subcommand == "compare":
			return out
		case subcommand == "":
			subcommand = arg
		}
	}
	return out
}

// enter obeys -chdir. As in Terraform, the CLI configuration's path is still
// relative to the directory that the user is in.
func enter(dir string) error {
	if dir == "" {
		return nil
	}
	if path := os.Getenv(tfcli.ConfigVariable); path != "" {
		if err := setPath(tfcli.ConfigVariable, path); err != nil {
			return err
		}
	}
	if err := setPath("PWD", dir); err != nil {
		return err
	}
	if err := os.Chdir(dir); err != nil {
		return fmt.Errorf("-chdir must name a root module's directory: %w", err)
	}
	return nil
}

func setPath(variable, path string) error {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	return os.Setenv(variable, absolute)
}
