package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

var cloudSDK = Tool{"google-cloud-sdk", "588.0.0"}

// Gcloud returns the program and first arguments that start gcloud, fetching it
// if the cache lacks it. Only package gcloud should run it: that keeps it on loopback.
func (c *Cache) Gcloud(ctx context.Context) ([]string, error) {
	dir, err := c.entry(ctx, cloudSDK.String(), func(dir string) error {
		conda, ok := c.source.(condaForge)
		if !ok {
			return errors.New("it comes only from conda-forge: put micromamba on PATH")
		}
		ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		_, _ = fmt.Fprintf(c.progress, "Fetching gcloud %s from %s ...\n", cloudSDK.Version, conda)
		// Compiling all its Python ahead takes a minute, and a deploy loads little of it.
		return conda.create(ctx, cloudSDK, filepath.Join(dir, "env"), "--no-pyc")
	})
	if err != nil {
		return nil, fmt.Errorf("cannot get gcloud %s: %w", cloudSDK.Version, err)
	}
	// Its own launcher holds the path that it was installed at, which the cache has since renamed.
	scripts, err := filepath.Glob(filepath.Join(dir, "env", "share", "google-cloud-sdk-*", "lib", "gcloud.py"))
	if err != nil || len(scripts) != 1 {
		return nil, fmt.Errorf("%s does not hold one gcloud.py: delete it to fetch it again", dir)
	}
	return []string{filepath.Join(dir, "env", "bin", "python"), "-S", scripts[0]}, nil
}
