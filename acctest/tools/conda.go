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
	cmd := exec.CommandContext(ctx, c.micromamba, "create", "--yes", "--quiet", "--prefix", dir,
		"--override-channels", "--channel", "conda-forge", "--no-deps", "--always-copy",
		fmt.Sprintf("%s==%s", tool.Product, tool.Version))
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("micromamba: %w\n%s", err, output)
	}
	return nil
}
