package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"runshim/internal/dirlock"
)

// exclusively makes a job that changes its root module wait for every other command there.
func exclusively[R report](work job[R]) job[R] { return holding(dirlock.Exclusive, work) }

// shared makes a job that only reads wait for the commands that change its root module.
func shared[R report](work job[R]) job[R] { return holding(dirlock.Shared, work) }

func holding[R report](lock func(context.Context, string) (func(), error), work job[R]) job[R] {
	return func(ctx context.Context, dir string) (result R, err error) {
		release, err := lock(ctx, dir)
		if err != nil {
			return result, err
		}
		defer release()
		return work(ctx, dir)
	}
}

// holdingAll keeps other commands out of the root modules while work runs. Every
// command takes them in the same order, so none waits for one that waits for it.
func holdingAll(cmd *cobra.Command, paths []string, work func() error) error {
	for _, path := range paths {
		release, err := dirlock.Exclusive(cmd.Context(), filepath.Join(workDir(cmd), path))
		if err != nil {
			return err
		}
		defer release()
	}
	return work()
}
