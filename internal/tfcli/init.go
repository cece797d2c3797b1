package tfcli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"runshim/internal/dirlock"
	"runshim/internal/locate"
	"runshim/internal/scratch"
)

// FetchModules downloads a root module's modules into a data directory of the
// caller's choice. It writes nothing else.
func FetchModules(ctx context.Context, repo locate.Repository, dataDir string) error {
	return Choose(repo).run(ctx, repo.Dir, Setenv(Environ(repo.Dir), "TF_DATA_DIR", dataDir), "get", "-no-color")
}

// pluginCache lets one init at a time use a plugin cache, which is not safe for more.
var pluginCache sync.Mutex

// Init installs a root module's modules and providers. It touches no backend, so it needs no credentials.
func Init(ctx context.Context, repo locate.Repository) error {
	flavor, env := Choose(repo), Environ(repo.Dir)
	config, _ := LoadConfig(flavor) // the CLI reports its own configuration's faults
	if config.PluginCache() != "" {
		pluginCache.Lock()
		defer pluginCache.Unlock()
	}
	// Under dev_overrides, init may pass over a provider and drop it from the lock file.
	if len(config.overrides) > 0 {
		dir, err := scratch.New()
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		if env, err = Configure(env, filepath.Join(dir, "cli.tfrc"), config.withoutGoogleOverrides(), nil); err != nil {
			return err
		}
	}
	return flavor.run(ctx, repo.Dir, env, "init", "-backend=false", "-input=false", "-no-color")
}

func (f Flavor) run(ctx context.Context, dir string, env []string, args ...string) error {
	binary, err := Command{Program: string(f)}.Binary(dir)
	if err != nil {
		return fmt.Errorf("cannot run `%s %s`: put terraform or tofu on PATH: %w", f, args[0], err)
	}
	cmd := exec.CommandContext(ctx, binary, args...)
	var errorOutput bytes.Buffer
	cmd.Dir, cmd.Env, cmd.Stderr = dir, Setenv(env, dirlock.HeldVariable, dir), &errorOutput
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("`%s %s` failed (%w):\n%s", f, args[0], err, bytes.TrimSpace(errorOutput.Bytes()))
	}
	return nil
}
