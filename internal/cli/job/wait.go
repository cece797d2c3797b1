package job

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"runshim/internal/dirlock"
	"runshim/internal/install"
	"runshim/internal/locate"
)

// An Opener reads a root module's lock file. It is locate.Open, or locate.OpenBeforeInit
// for a command that can do without one.
type Opener func(dir string) (locate.Repository, error)

// A RepoFunc is a job that is given its root module, opened once no other command is in the way.
type RepoFunc[R Report] func(context.Context, locate.Repository) (R, error)

// Exclusively makes a job that changes its root module wait for every other command there.
func Exclusively[R Report](open Opener, work RepoFunc[R]) Func[R] {
	return holding(dirlock.Exclusive, open, work)
}

// Shared makes a job that only reads wait for the commands that change its root module.
func Shared[R Report](open Opener, work RepoFunc[R]) Func[R] {
	return holding(dirlock.Shared, open, work)
}

func holding[R Report](lock func(context.Context, ...string) (func(), error), open Opener, work RepoFunc[R]) Func[R] {
	return func(ctx context.Context, dir string) (none R, err error) {
		release, err := lock(ctx, install.Directories(dir)...)
		if err != nil {
			return none, err
		}
		defer release()
		repo, err := open(dir)
		if err != nil {
			return none, err
		}
		return work(ctx, repo)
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
