// Package tfcli knows the two CLIs, Terraform and OpenTofu: which one a
// repository uses, and how the user has configured it.
package tfcli

import (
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

// Pick returns the CLI that wrote the pins (Terraform if they do not tell), or
// the other one if only that is on PATH.
func Pick(pins []locate.Pin) Flavor {
	first, second := Terraform, OpenTofu
	if slices.ContainsFunc(pins, func(p locate.Pin) bool { return p.OpenTofu }) {
		first, second = second, first
	}
	if !first.onPath() && second.onPath() {
		return second
	}
	return first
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
