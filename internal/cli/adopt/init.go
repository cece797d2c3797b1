// Package adopt gets a root module from a fresh clone to where runshim can be
// installed in it. It touches no backend, so it needs no credentials.
package adopt

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"sync"

	"runshim/internal/cli/guard"
	"runshim/internal/dirlock"
	"runshim/internal/locate"
	"runshim/internal/tfcli"
	"runshim/internal/tfconfig"
)

// FetchModules downloads the modules that the root module lacks. Unlike init, it
// leaves the lock file alone.
func FetchModules(ctx context.Context, repo locate.Repository) error {
	if tree := guard.Take(repo).Root; len(tree.MissingModules()) == 0 || tree.Faults() != nil {
		return nil // a fault is for the reader of the configuration to report
	}
	return runCLI(ctx, repo.Dir, cliOf(repo), "get", "-no-color")
}

// IsInstalled reports whether runshim stands in front of each provider that the root module pins.
func IsInstalled(repo locate.Repository) bool {
	return len(repo.Pins) > 0 && !slices.ContainsFunc(repo.Pins, func(pin locate.Pin) bool { return !pin.Package.IsRunshim() })
}

// pluginCache lets one init at a time use a plugin cache, which is not safe for more.
var pluginCache sync.Mutex

// Init runs init if a provider that runshim wraps is not there yet.
func Init(ctx context.Context, repo locate.Repository) error {
	if !lacksProvider(repo) {
		return nil
	}
	flavor := cliOf(repo)
	if config, err := tfcli.LoadConfig(flavor); err == nil && config.PluginCache() != "" {
		pluginCache.Lock()
		defer pluginCache.Unlock()
	}
	return runCLI(ctx, repo.Dir, flavor, "init", "-backend=false", "-input=false", "-no-color")
}

func lacksProvider(repo locate.Repository) bool {
	var present []locate.Provider
	for _, pin := range repo.Pins {
		if _, ok := pin.Package.Executable(); !ok {
			return true
		}
		present = append(present, pin.Package.Provider)
	}
	return slices.ContainsFunc(guard.Take(repo).Configurations, func(c guard.Configuration) bool {
		return !slices.Contains(present, tfconfig.Upstream(c.Source))
	})
}

// cliOf is [tfcli.Pick], for a root module that may have no lock file.
func cliOf(repo locate.Repository) tfcli.Flavor {
	return tfcli.Pick([]locate.Pin{{OpenTofu: guard.FlavorOf(repo) == tfcli.OpenTofu}})
}

func runCLI(ctx context.Context, dir string, flavor tfcli.Flavor, args ...string) error {
	binary, err := tfcli.Command{Program: string(flavor)}.Binary(dir)
	if err != nil {
		return fmt.Errorf("cannot run `%s %s`: put terraform or tofu on PATH: %w", flavor, args[0], err)
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	var errorOutput bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &errorOutput
	cmd.Env = append(cmd.Environ(), dirlock.HeldVariable+"="+dir)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("`%s %s` failed (%w):\n%s", flavor, args[0], err, bytes.TrimSpace(errorOutput.Bytes()))
	}
	return nil
}
