package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

const chdirFlag = "chdir"

// doubleDashes accepts Terraform's spelling of long options, with one dash. It
// stops where another program's command line begins.
func doubleDashes(args []string) []string {
	out := append([]string{}, args...) // never nil, which cobra takes for os.Args
	subcommand := ""
	for i, arg := range out {
		name, _, _ := strings.Cut(arg, "=")
		switch {
		case i > 0 && (out[i-1] == "--"+chdirFlag || out[i-1] == "--"+excludeFlag):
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

// checkExclude refuses --exclude where it could leave nothing out.
func checkExclude(cmd *cobra.Command) error {
	if cmd.Flags().Changed(excludeFlag) && cmd.Flag(recursiveFlag) != nil && !isRecursive(cmd) {
		return errors.New("--exclude needs --recursive")
	}
	return nil
}

// workDir returns the directory that the command works in.
func workDir(cmd *cobra.Command) string { return cmp.Or(cmd.Flag(chdirFlag).Value.String(), ".") }

// fromWorkDir returns the path that an argument names, which starts at -chdir's
// directory as in Terraform. An empty one stays empty.
func fromWorkDir(cmd *cobra.Command, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(workDir(cmd), path)
}
