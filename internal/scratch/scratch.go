// Package scratch makes private temporary directories that do not outlive the
// process, for plan files and copies of credentials.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// SweepCommand is the hidden subcommand that must call Sweep with its two arguments.
const SweepCommand = "__sweep"

const prefix = "runshim-"

// Unswept returns the absolute path of a new directory that only the user can read. The
// caller removes it. It is for what is no secret, since a kill leaves it behind.
func Unswept() (string, error) {
	base, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(base, prefix)
	if err != nil {
		return "", fmt.Errorf("cannot create a temporary directory (set TMPDIR to a writable one): %w", err)
	}
	return dir, nil
}

// New is Unswept, and on Unix a detached copy of this program removes the directory
// too, for when the caller is killed or becomes another program.
func New() (string, error) {
	dir, err := Unswept()
	if err != nil {
		return "", err
	}
	if err := startSweeper(dir); err != nil {
		return "", errors.Join(fmt.Errorf("cannot arrange the removal of %s: %w", dir, err), os.Remove(dir))
	}
	return dir, nil
}

// Sweep removes a directory made by New once owner is no longer this process's parent.
func Sweep(owner int, dir string) error {
	if !strings.HasPrefix(filepath.Base(dir), prefix) {
		return fmt.Errorf("%s is not a temporary directory of runshim's", dir)
	}
	awaitOrphaning(owner)
	return os.RemoveAll(dir)
}
