package job

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/roots"
)

const recursiveFlag = "recursive"

// ExcludeFlag names the option that leaves root modules out.
const ExcludeFlag = "exclude"

// Recursive gives a command --recursive and --exclude. Its jobs must be able to run side by side.
func Recursive(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool(recursiveFlag, false, "work on every root module in and below the directory")
	AddExcludeFlag(cmd)
	return cmd
}

// AddExcludeFlag gives a command --exclude.
func AddExcludeFlag(cmd *cobra.Command) {
	cmd.Flags().StringArray(ExcludeFlag, nil, "leave out this `PATH`, name or pattern, as in .gitignore (repeatable)")
}

// Exclusions returns what --exclude leaves out.
func Exclusions(cmd *cobra.Command) (roots.Exclusions, error) {
	patterns, _ := cmd.Flags().GetStringArray(ExcludeFlag)
	return roots.Exclude(WorkDir(cmd), patterns)
}

// IsRecursive reports whether the command line has --recursive.
func IsRecursive(cmd *cobra.Command) bool {
	recursive, _ := cmd.Flags().GetBool(recursiveFlag)
	return recursive
}

// rootModulePaths returns the sorted paths from the command's directory to the
// root modules that --recursive names.
func rootModulePaths(cmd *cobra.Command) ([]string, error) {
	tree, err := roots.Scan(Loader(cmd.Context()), WorkDir(cmd))
	if err != nil {
		return nil, err
	}
	dirs, skipped := tree.Roots()
	return SelectRootModules(cmd, tree.Dir, dirs, skipped)
}

// SelectRootModules returns the paths from top to the root modules that the
// command line does not exclude, and names what was skipped.
func SelectRootModules(cmd *cobra.Command, top string, dirs []string, skipped []roots.Skipped) ([]string, error) {
	excluded, err := Exclusions(cmd)
	if err != nil {
		return nil, err
	}
	// To pass over a root module would leave it unprotected, which these rule out.
	strict, _ := cmd.Flags().GetBool("strict")
	thorough := strict || cmd.Name() == "adopt" || cmd.Name() == "install"
	for _, s := range skipped {
		if s.Runnable && thorough {
			dirs = append(dirs, s.Dir)
		} else if path, _ := filepath.Rel(top, s.Dir); !excluded.Has(s.Dir) {
			cmd.PrintErrf("Skipped %s: %s.\n", filepath.ToSlash(path), s.Reason)
		}
	}
	var paths []string
	for _, dir := range dirs {
		if path, _ := filepath.Rel(top, dir); !excluded.Has(dir) {
			paths = append(paths, path)
		}
	}
	switch {
	case len(dirs) == 0 && slices.ContainsFunc(skipped, func(s roots.Skipped) bool { return s.WithoutGoogle }):
	case len(dirs) == 0:
		return nil, fmt.Errorf("found no root module that uses google or google-beta in or below %s: "+
			"run `terraform init` or `tofu init` in each, or name another directory with --chdir", top)
	case len(paths) == 0:
		return nil, fmt.Errorf("--exclude leaves out every root module in and below %s: exclude less", top)
	}
	slices.SortFunc(paths, byDirectory)
	return paths, refuseSharedDataDir(paths)
}

// byDirectory orders paths as a walk does: each directory just before those inside it.
func byDirectory(a, b string) int {
	names := func(path string) []string {
		return slices.DeleteFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool { return name == "." })
	}
	return slices.Compare(names(a), names(b))
}

// refuseSharedDataDir keeps two jobs from writing to one data directory.
func refuseSharedDataDir(paths []string) error {
	dataDir := os.Getenv("TF_DATA_DIR")
	userOf := map[string]string{}
	for _, path := range paths {
		dir := dataDir
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(path, dir)
		}
		if other, taken := userOf[dir]; taken {
			return fmt.Errorf("TF_DATA_DIR=%s gives the root modules %s and %s one data directory: unset it, set it to a path inside each, or run the command in one at a time", dataDir, other, path)
		}
		userOf[dir] = path
	}
	return nil
}
