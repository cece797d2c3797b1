package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"runshim/internal/dirlock"
	"runshim/internal/install"
)

// exclusively makes a job that changes its root module wait for every other command there.
func exclusively[R report](work job[R]) job[R] { return holding(dirlock.Exclusive, work) }

// shared makes a job that only reads wait for the commands that change its root module.
func shared[R report](work job[R]) job[R] { return holding(dirlock.Shared, work) }

func holding[R report](lock func(context.Context, ...string) (func(), error), work job[R]) job[R] {
	return func(ctx context.Context, dir string) (result R, err error) {
		release, err := lock(ctx, install.Directories(dir)...)
		if err != nil {
			return result, err
		}
		defer release()
		return work(ctx, dir)
	}
}

// holdingAll keeps other commands out of the root modules while work runs.
func holdingAll(cmd *cobra.Command, paths []string, work func() error) error {
	var dirs []string
	for _, path := range paths {
		dirs = append(dirs, install.Directories(filepath.Join(workDir(cmd), path))...)
	}
	release, err := dirlock.Exclusive(cmd.Context(), dirs...)
	if err != nil {
		return err
	}
	defer release()
	return work()
}
