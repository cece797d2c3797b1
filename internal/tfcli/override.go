package tfcli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/fileedit"
)

// Environ returns this process's environment for a child that starts in dir,
// which must be absolute.
func Environ(dir string) []string {
	env := Setenv(os.Environ(), "PWD", dir)
	if path := ChosenConfig(); path != "" {
		env = Setenv(env, ConfigVariable, path)
	}
	return env
}

// Configure writes config with the overrides in dirs to a new file at path, and
// returns env with that file selected.
func Configure(env []string, path string, config Config, dirs map[string]string) ([]string, error) {
	if err := os.WriteFile(path, config.WithOverrides(dirs), 0o600); err != nil {
		return nil, err
	}
	return Setenv(env, ConfigVariable, path), nil
}

// Setenv returns env with one value for name.
func Setenv(env []string, name, value string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	return append(env, name+"="+value)
}

// Link makes the program at target available as path, by a copy where links
// are not allowed.
func Link(path, target string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if os.Symlink(target, path) == nil {
		return nil
	}
	return fileedit.CopyFile(path, target, 0o700)
}
