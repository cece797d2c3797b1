package run

import (
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/locate"
	"runshim/internal/scratch"
	"runshim/internal/tfcli"
)

// withOverrides runs argv in WorkDir with the runshim at binary in place of google and
// google-beta, and returns its exit status. On Unix the process becomes the
// command, so it returns only if it cannot start.
func withOverrides(workDir string, argv []string, binary string) (int, error) {
	workDir, err := filepath.Abs(workDir)
	if err != nil {
		return 0, err
	}
	command := tfcli.ParseCommand(argv)
	program, err := command.Executable(workDir)
	if err != nil {
		return 0, fmt.Errorf("cannot run %s (check its name and PATH): %w", argv[0], err)
	}
	flavor, direct := tfcli.FlavorOf(argv[0])
	if direct && command.Installs() {
		return become(workDir, program, argv, tfcli.Environ(workDir))
	}

	// A wrapper may work elsewhere, so a missing lock file is for the provider to report.
	repo, _ := locate.Open(command.Dir(workDir))
	if !direct {
		flavor = tfcli.Choose(repo)
	}
	config, err := tfcli.LoadConfig(flavor)
	if err != nil {
		return 0, err
	}
	dir, err := scratch.New()
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	dirs, err := linkProviders(filepath.Join(dir, "providers"), binary, repo.Pins)
	if err != nil {
		return 0, err
	}
	configPath := filepath.Join(dir, "cli.tfrc")
	env, err := tfcli.Configure(tfcli.Environ(workDir), configPath, config, dirs)
	if err != nil {
		return 0, err
	}
	if !direct {
		if env, err = interpose(env, filepath.Join(dir, "bin"), binary, configPath); err != nil {
			return 0, err
		}
	}
	return become(workDir, program, argv, env)
}

// linkProviders offers binary as each provider in dir, and returns the overrides for it.
func linkProviders(dir, binary string, pins []locate.Pin) (map[string]string, error) {
	dirs := map[string]string{}
	for _, provider := range locate.Providers() {
		if err := tfcli.Link(filepath.Join(dir, provider.FileName()), binary); err != nil {
			return nil, err
		}
		dirs["hashicorp/"+string(provider)] = dir // each CLI supplies its own host
	}
	for _, pin := range pins {
		if !pin.Mirrored() {
			dirs[pin.Address.String()] = dir
		}
	}
	return dirs, nil
}
