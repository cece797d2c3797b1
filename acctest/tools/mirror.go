package tools

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
)

// The registries that Terraform and OpenTofu take "hashicorp/google" to mean.
const (
	TerraformRegistry = "registry.terraform.io"
	OpenTofuRegistry  = "registry.opentofu.org"
)

// Mirror is an unpacked filesystem mirror with one version of the google
// provider, published as google and as google-beta under both registries.
// Its files are hard links into the cache: never write to them.
type Mirror struct {
	Dir     string
	Version string
}

// Package returns the directory of one provider ("google" or "google-beta") under one registry.
func (m Mirror) Package(registry, provider string) string {
	return filepath.Join(m.Dir, registry, "hashicorp", provider, m.Version, Platform)
}

// Binary returns the executable in a Package.
func (m Mirror) Binary(registry, provider string) string {
	return filepath.Join(m.Package(registry, provider), Executable(fmt.Sprintf("terraform-provider-%s_v%s", provider, m.Version)))
}

// Mirror returns the mirror of one upstream version, fetching it if need be.
func (c *Cache) Mirror(ctx context.Context, version string) (Mirror, error) {
	binary, err := c.Path(ctx, Upstream(version))
	if err != nil {
		return Mirror{}, err
	}
	dir, err := c.entry(ctx, "mirror-"+version, func(dir string) error {
		return Mirror{dir, version}.Publish(binary)
	})
	if err != nil {
		return Mirror{}, fmt.Errorf("building the mirror of google %s in %s: %w", version, c.dir, err)
	}
	return Mirror{dir, version}, nil
}

// Publish links a binary into every package of the mirror.
func (m Mirror) Publish(binary string) error {
	for _, registry := range []string{TerraformRegistry, OpenTofuRegistry} {
		for _, provider := range []string{"google", "google-beta"} {
			if err := os.MkdirAll(m.Package(registry, provider), 0o755); err != nil {
				return err
			}
			if err := os.Link(binary, m.Binary(registry, provider)); err != nil {
				return err
			}
		}
	}
	return nil
}
