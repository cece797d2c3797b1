package tfcli

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// ConfigVariable names the one file that a CLI reads in place of all others.
const ConfigVariable = "TF_CLI_CONFIG_FILE"

// ChosenConfig returns the absolute path of the file that the environment
// selects, or "". As in the CLIs, -chdir does not bear on a relative path.
func ChosenConfig() string {
	path := cmp.Or(os.Getenv(ConfigVariable), os.Getenv("TERRAFORM_CONFIG"))
	if absolute, err := filepath.Abs(path); path != "" && err == nil {
		return absolute
	}
	return path
}

// configFiles returns the files that the CLI would read, in its order. Some may not exist.
func (f Flavor) configFiles() []string {
	if path := ChosenConfig(); path != "" {
		return []string{path}
	}
	home, err := homeDir()
	if err != nil {
		return nil
	}
	files := []string{f.mainConfigFile(home)}
	dir := f.ownDir(home)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".tfrc") {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

func (f Flavor) mainConfigFile(home string) string {
	terraform, tofu := filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")
	if runtime.GOOS == "windows" {
		terraform, tofu = filepath.Join(home, "terraform.rc"), filepath.Join(home, "tofu.rc")
	}
	if f == OpenTofu && exists(tofu) {
		return tofu
	}
	if xdg := f.xdgDir(); xdg != "" && !exists(terraform) {
		return filepath.Join(xdg, "tofurc")
	}
	return terraform
}

// xdgDir returns OpenTofu's directory under XDG_CONFIG_HOME, or "".
func (f Flavor) xdgDir() string {
	base := os.Getenv("XDG_CONFIG_HOME")
	if f != OpenTofu || base == "" || runtime.GOOS == "windows" {
		return ""
	}
	return filepath.Join(base, "opentofu")
}

// PluginDir is the user's plugin directory, which the CLI searches as a mirror
// unless a provider_installation block says otherwise.
func (f Flavor) PluginDir() (string, error) {
	home, err := homeDir()
	if err != nil {
		return "", err
	}
	if dir := f.ownDir(home); dir != f.xdgDir() {
		return filepath.Join(dir, "plugins"), nil
	}
	// Creating ~/.terraform.d would hide OpenTofu's saved credentials from it.
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "io.terraform", "plugins"), nil
	}
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "terraform", "plugins"), nil
}

// ownDir holds further configuration files, saved credentials among them.
func (f Flavor) ownDir(home string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(home, "terraform.d")
	}
	dir := filepath.Join(home, ".terraform.d")
	if xdg := f.xdgDir(); xdg != "" && !exists(dir) {
		return xdg
	}
	return dir
}

func homeDir() (string, error) {
	if runtime.GOOS == "windows" {
		return os.UserConfigDir()
	}
	return os.UserHomeDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
