package tools

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Terragrunt is the version that the documented recipe is tested with.
var Terragrunt = Tool{"terragrunt", "1.0.6"}

const terragruntReleases = "https://github.com/gruntwork-io/terragrunt/releases/download"

// fetchTerragrunt verifies the executable against the release's list of checksums.
func fetchTerragrunt(ctx context.Context, releases string, tool Tool, dir string) error {
	release := fmt.Sprintf("%s/v%s/", releases, tool.Version)
	sums, err := download(ctx, release+"SHA256SUMS")
	if err != nil {
		return err
	}
	name := Executable("terragrunt_" + Platform)
	content, err := download(ctx, release+name)
	if err != nil {
		return err
	}
	if line := fmt.Sprintf("%x  %s", sha256.Sum256(content), name); !slices.Contains(strings.Split(string(sums), "\n"), line) {
		return fmt.Errorf("checksum mismatch: the release does not list %q", line)
	}
	return os.WriteFile(filepath.Join(dir, Executable(tool.Command())), content, 0o755)
}
