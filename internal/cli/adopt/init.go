// Package adopt gets a root module from a fresh clone to where runshim can be installed in it.
package adopt

import (
	"context"
	"slices"

	"runshim/internal/cli/guard"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
)

// FetchModules downloads the modules that the root module lacks.
func FetchModules(ctx context.Context, repo locate.Repository) error {
	if tree := guard.Take(repo).Root; len(tree.MissingModules()) == 0 || tree.Faults() != nil {
		return nil // a fault is for the reader of the configuration to report
	}
	return tfcli.FetchModules(ctx, repo, repo.DataDir)
}

// IsInstalled reports whether runshim stands in front of each provider that the root module pins.
func IsInstalled(repo locate.Repository) bool {
	return len(repo.Pins) > 0 && !slices.ContainsFunc(repo.Pins, func(pin locate.Pin) bool { return !pin.Package.IsRunshim() })
}

// Init runs init unless runshim is installed.
func Init(ctx context.Context, repo locate.Repository) error {
	if IsInstalled(repo) {
		return nil
	}
	return tfcli.Init(ctx, repo)
}
