// Package locate finds and verifies the upstream provider that a repository pins.
package locate

import (
	"path/filepath"
	"strings"
)

// Provider is the type name of an upstream provider.
type Provider string

// The providers that runshim wraps.
const (
	Google     Provider = "google"
	GoogleBeta Provider = "google-beta"
)

// Providers returns every provider that runshim wraps.
func Providers() []Provider { return []Provider{Google, GoogleBeta} }

// ProviderOf returns the provider that a program launched as argv0 stands in
// for: GoogleBeta if its base name says so, otherwise Google.
func ProviderOf(argv0 string) Provider {
	if GoogleBeta.Names(filepath.Base(argv0)) {
		return GoogleBeta
	}
	return Google
}

// FileName is the name under which Terraform launches runshim as p on this machine.
func (p Provider) FileName() string { return p.FileNameOn(ThisPlatform) }

// FileNameOn is FileName for any platform.
func (p Provider) FileNameOn(platform Platform) string { return platform.Executable(p.stem()) }

// Variable is the environment variable that names p's binary outright.
func (p Provider) Variable() string {
	if p == GoogleBeta {
		return "RUNSHIM_UPSTREAM_BETA"
	}
	return "RUNSHIM_UPSTREAM"
}

func (p Provider) stem() string { return "terraform-provider-" + string(p) }

// Names reports whether Terraform takes a file of this name for p's executable.
func (p Provider) Names(file string) bool {
	rest, ok := strings.CutPrefix(file, p.stem())
	return ok && (rest == "" || rest[0] == '_' || rest[0] == '.')
}
