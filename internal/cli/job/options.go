package job

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"
)

// ChdirFlag names the option that every command takes.
const ChdirFlag = "chdir"

// CheckExclude refuses --exclude where it could leave nothing out.
func CheckExclude(cmd *cobra.Command) error {
	if cmd.Flags().Changed(ExcludeFlag) && cmd.Flag(recursiveFlag) != nil && !IsRecursive(cmd) {
		return errors.New("--exclude needs --recursive")
	}
	return nil
}

// WorkDir returns the directory that the command works in.
func WorkDir(cmd *cobra.Command) string { return cmp.Or(cmd.Flag(ChdirFlag).Value.String(), ".") }

// FromWorkDir returns the path that an argument names, which starts at -chdir's
// directory as in Terraform. An empty one stays empty.
func FromWorkDir(cmd *cobra.Command, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(WorkDir(cmd), path)
}

// ExitStatus ends the program with this status and no further message.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }
