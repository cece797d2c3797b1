package tools

import (
	"context"
	"fmt"
	"os/exec"
)

// condaForge fetches through micromamba, which verifies each package.
type condaForge struct{ micromamba string }

func (condaForge) String() string { return "conda-forge" }

func (c condaForge) fetch(ctx context.Context, tool Tool, dir string) error {
	return c.create(ctx, tool, dir, "--no-deps", "--always-copy")
}

func (c condaForge) create(ctx context.Context, tool Tool, dir string, flags ...string) error {
	args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge",
		fmt.Sprintf("%s==%s", tool.Product, tool.Version)}
	cmd := exec.CommandContext(ctx, c.micromamba, append(args, flags...)...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("micromamba: %w\n%s", err, output)
	}
	return nil
}
