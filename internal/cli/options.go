package cli

import (
	"fmt"
	"os"
	"strings"

	"runshim/internal/cli/job"
)

// doubleDashes accepts Terraform's spelling of long options, with one dash. It
// stops where another program's command line begins.
func doubleDashes(args []string) []string {
	out := append([]string{}, args...) // never nil, which cobra takes for os.Args
	subcommand := ""
	for i, arg := range out {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case i > 0 && (out[i-1] == "--"+job.ChdirFlag || out[i-1] == "--"+job.ExcludeFlag):
		case arg == "--":
			return out
		case len(name) > 2 && name[0] == '-' && name[1] != '-':
			out[i] = "-" + arg
		case strings.HasPrefix(arg, "-"):
		case subcommand == "run" || subcommand == "compare" || subcommand == "status":
			return out
		case subcommand == "":
			subcommand = arg
		}
	}
	return out
}

func checkWorkDir(dir string) error {
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		return fmt.Errorf("-chdir must name a root module's directory: %w", err)
	case !info.IsDir():
		return fmt.Errorf("-chdir must name a root module's directory, and %s is a file", dir)
	}
	return nil
}
