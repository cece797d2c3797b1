package cli

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"runshim/internal/cli/adopt"
	"runshim/internal/fileedit"
	"runshim/internal/install"
	"runshim/internal/locate"
)

func allInstalled(cmd *cobra.Command, paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool {
		repo, err := locate.OpenBeforeInit(filepath.Join(workDir(cmd), path))
		return err != nil || !adopt.IsInstalled(repo)
	})
}

// installAndEdit installs first, so that no root module has the block and no
// runshim. If anything fails, it puts back each root module that had no runshim.
func installAndEdit(cmd *cobra.Command, paths []string, edits []fileedit.Edit) error {
	var undo []func() error
	for _, path := range paths {
		if repo, err := locate.OpenBeforeInit(filepath.Join(workDir(cmd), path)); err == nil {
			undo = append(undo, adopt.Undoing(repo))
		}
	}
	installed := runOn(cmd, paths, activity{"Root modules set up", true}, initAndInstall)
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
		printWarningsOf(cmd, o.Path, o.Report.warnings)
	}
	return nil
}

func initAndInstall(ctx context.Context, dir string) (changeReport, error) {
	repo, err := locate.OpenBeforeInit(dir)
	if err == nil {
		err = adopt.Init(ctx, repo)
	}
	if err == nil {
		repo, err = locate.OpenBeforeInit(dir)
	}
	if err != nil || len(repo.Pins) == 0 {
		return changeReport{}, err // its downloaded modules turned out not to use google
	}
	report, err := installJob(ctx, dir)
	// The block that is about to be written does what that advice asks for.
	report.warnings = slices.DeleteFunc(report.warnings, func(warning string) bool { return warning == guardAdvice(repo) })
	if report.has(install.Unpacked, install.BySource, install.ByVendoring) {
		report.warnings = append(report.warnings, "runshim is vendored or mirrored here, and an older release refuses the block. Run `runshim vendor` or `runshim mirror` with this one.")
	}
	return report, err
}
