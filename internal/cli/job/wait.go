package job

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"runshim/internal/dirlock"
	"runshim/internal/install"
)

// Exclusively makes a job that changes its root module wait for every other command there.
func Exclusively[R Report](work Func[R]) Func[R] { return holding(dirlock.Exclusive, work) }

// Shared makes a job that only reads wait for the commands that change its root module.
func Shared[R Report](work Func[R]) Func[R] { return holding(dirlock.Shared, work) }

func holding[R Report](lock func(context.Context, ...string) (func(), error), work Func[R]) Func[R] {
	return func(ctx context.Context, dir string) (result R, err error) {
		release, err := lock(ctx, install.Directories(dir)...)
		if err != nil {
			return result, err
		}
		defer release()
		return work(ctx, dir)
	}
}

// HoldingAll keeps other commands out of the root modules while work runs.
func HoldingAll(cmd *cobra.Command, paths []string, work func() error) error {
	var dirs []string
	for _, path := range paths {
		dirs = append(dirs, install.Directories(filepath.Join(WorkDir(cmd), path))...)
	}
	release, err := dirlock.Exclusive(cmd.Context(), dirs...)
	if err != nil {
		return err
	}
	defer release()
	return work()
}
