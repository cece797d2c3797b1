package adopt

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"runshim/internal/cli/change"
	"runshim/internal/cli/inspect"
	installcmd "runshim/internal/cli/install"
	"runshim/internal/cli/job"
	"runshim/internal/fileedit"
	"runshim/internal/install"
	"runshim/internal/locate"
)

func allInstalled(cmd *cobra.Command, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		repo, err := locate.OpenBeforeInit(filepath.Join(job.WorkDir(cmd), path))
		return err != nil || !IsInstalled(repo)
	})
}

// installAndEdit installs first, so that no root module has the block and no
// runshim. If anything fails, it puts back each root module that had no runshim.
func installAndEdit(cmd *cobra.Command, paths []string, edits []fileedit.Edit) error {
	var undo []func() error
	for _, path := range paths {
		if repo, err := locate.OpenBeforeInit(filepath.Join(job.WorkDir(cmd), path)); err == nil {
			undo = append(undo, Undoing(repo))
		}
	}
	installed := job.RunOn(cmd, paths, job.Activity{Title: "Root modules set up", Logged: true}, initAndInstall)
	err := refuseFailures(installed)
	if err == nil {
		err = fileedit.Apply(edits)
	}
	if err != nil {
		for _, putBack := range undo {
			err = errors.Join(err, putBack())
		}
		return err
	}
	for _, o := range installed {
		job.PrintWarningsOf(cmd, o.Path, o.Report.Warnings)
	}
	return nil
}

func initAndInstall(ctx context.Context, dir string) (change.Report, error) {
	repo, err := locate.OpenBeforeInit(dir)
	if err == nil {
		err = Init(ctx, repo)
	}
	if err == nil {
		repo, err = locate.OpenBeforeInit(dir)
	}
	if err != nil || len(repo.Pins) == 0 {
		return change.Report{}, err // its downloaded modules turned out not to use google
	}
	report, err := installcmd.Run(ctx, dir)
	// The block that is about to be written does what that advice asks for.
	report.Warnings = slices.DeleteFunc(report.Warnings, func(warning string) bool { return warning == inspect.GuardAdvice(repo) })
	if report.Has(install.Unpacked, install.BySource, install.ByVendoring) {
		report.Warnings = append(report.Warnings, "runshim is vendored or mirrored here, and an older release refuses the block. Run `runshim vendor` or `runshim mirror` with this one.")
	}
	return report, err
}
