//go:build unix

package run

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"al.essio.dev/pkg/shellescape"

	"runshim/internal/tfcli"
)

// become replaces the process. A parent that relayed signals would deliver
// Ctrl-C twice, which Terraform takes as an order to quit without saving state.
func become(dir, program string, argv, env []string) (int, error) {
	// Exec takes no directory, and nothing of runshim's runs after it.
	if err := syscall.Chdir(dir); err != nil {
		return 0, fmt.Errorf("cannot run %s in %s: %w", program, dir, err)
	}
	return 0, fmt.Errorf("cannot run %s: %w", program, syscall.Exec(program, argv, env))
}

// reenter undoes interpose's changes, unless the wrapper has made its own, and
// hands the command to `runshim run`.
const reenter = `#!/bin/sh
bin=%s
PATH=${PATH#"$bin":}
if [ "$TF_CLI_CONFIG_FILE" = %s ]; then TF_CLI_CONFIG_FILE=%s; fi
exec %s run -- %s "$@"
`

// interpose puts stand-ins for the CLIs first on PATH, so that an init started
// by a wrapper (make, a script) is left alone as a direct one is.
func interpose(env []string, dir, binary, configPath string) ([]string, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	for _, flavor := range []tfcli.Flavor{tfcli.Terraform, tfcli.OpenTofu} {
		program, err := exec.LookPath(string(flavor))
		if err != nil {
			continue
		}
		quote := shellescape.Quote
		script := fmt.Sprintf(reenter, quote(dir), quote(configPath), quote(tfcli.ChosenConfig()), quote(binary), quote(program))
		if err := os.WriteFile(filepath.Join(dir, string(flavor)), []byte(script), 0o700); err != nil {
			return nil, err
		}
	}
	return tfcli.Setenv(env, "PATH", dir+":"+os.Getenv("PATH")), nil
}
