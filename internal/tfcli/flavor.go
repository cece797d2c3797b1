// Package tfcli knows the two CLIs, Terraform and OpenTofu: which one a root module
// uses, how the user has configured it, how to run it, and the JSON of its plans.
package tfcli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runshim/internal/locate"
)

// Flavor is a CLI, by its command's name.
type Flavor string

// The two flavors.
const (
	Terraform Flavor = "terraform"
	OpenTofu  Flavor = "tofu"
)

// Choose returns the CLI of a root module: the one that wrote its lock file, and without
// a lock file OpenTofu if there is a .tofu file. If only the other CLI is on PATH, it is that.
func Choose(repo locate.Repository) Flavor {
	first, second := Terraform, OpenTofu
	if repo.OpenTofu || !exists(repo.LockPath()) && hasTofuFiles(repo.Dir) {
		first, second = second, first
	}
	if !first.onPath() && second.onPath() {
		return second
	}
	return first
}

func hasTofuFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return filepath.Ext(strings.TrimSuffix(entry.Name(), ".json")) == ".tofu"
	})
}

// FlavorOf recognises a CLI by the name of its program, such as
// /usr/bin/tofu, terraform.exe or terraform1.5.7.
func FlavorOf(program string) (Flavor, bool) {
	name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
	flavor := Flavor(strings.TrimRight(name, "0123456789._-v"))
	return flavor, flavor == Terraform || flavor == OpenTofu
}

// Host is the registry that a source address without one means.
func (f Flavor) Host() string {
	if f == OpenTofu {
		return locate.OpenTofuHost
	}
	return locate.TerraformHost
}

func (f Flavor) onPath() bool {
	_, err := Command{Program: string(f)}.Binary(".")
	return err == nil
}
