package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/cli/migrate"
	"runshim/internal/locate"
	"runshim/internal/roots"
)

// Command returns `runshim adopt`.
func Command() *cobra.Command {
	var approved bool
	cmd := &cobra.Command{
		Use:   "adopt",
		Short: "Set a repository up: lists in place of ignore_changes, and runshim installed",
		Long: `Find the root modules in and below the directory. Give each provider block that
Cloud Run resources use a runshim block, and move ignore_changes into its ignore
lists. Show all that as one diff. On a yes, run init where it is needed, install
runshim, and make all of the edits or none. Without a yes, exit 1.

It needs no credentials, and writes nothing to Cloud Run or to state. What cannot
move stays in ignore_changes, with the reason. It is safe to repeat.`,
		Example: `  runshim adopt
  runshim adopt -auto-approve --exclude legacy`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return adoptRepository(cmd, approved) },
	}
	cmd.Flags().BoolVar(&approved, "auto-approve", false, "do not ask before making the edits")
	job.AddExcludeFlag(cmd)
	return cmd
}

func adoptRepository(cmd *cobra.Command, approved bool) error {
	run, err := migrationRun(cmd)
	if err != nil {
		return err
	}
	tree, err := roots.Scan(run.WorkDir)
	if err != nil {
		return err
	}
	units := tree.TerragruntUnits()
	dirs, skipped := tree.Roots()
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return slices.Contains(units, dir) })
	skipped = slices.DeleteFunc(skipped, func(s roots.Skipped) bool { return slices.Contains(units, s.Dir) })
	recipe, err := run.ForTerragrunt(slices.DeleteFunc(units, run.Excluded.Has))
	if err != nil {
		return err
	}
	defer printRecipe(cmd, recipe)
	if len(recipe.Units) > 0 && !slices.ContainsFunc(dirs, func(dir string) bool { return !run.Excluded.Has(dir) }) {
		return nil
	}
	paths, err := job.SelectRootModules(cmd, tree.Dir, dirs, skipped)
	if err != nil {
		return err
	}
	return job.HoldingAll(cmd, paths, func() error { return adoptRootModules(cmd, run, paths, approved) })
}

func adoptRootModules(cmd *cobra.Command, run migrate.Run, paths []string, approved bool) error {
	read := job.RunOn(cmd, paths, job.Activity{Title: "Root modules read", Logged: true}, func(ctx context.Context, dir string) (migrateReport, error) {
		repo, err := locate.OpenBeforeInit(dir)
		if err == nil {
			err = FetchModules(ctx, repo)
		}
		if err != nil {
			return migrateReport{}, err
		}
		return readRootModule(ctx, dir)
	})
	if err := refuseFailures(read); err != nil {
		return err
	}
	all := make([]*migrate.Root, len(read))
	for i, o := range read {
		all[i] = o.Report.root
	}
	plan, err := run.ToProviderBlocks(all)
	if err != nil {
		return err
	}
	printAdoption(cmd, paths, plan)
	switch {
	case !approved && len(plan.Edits) == 0 && allInstalled(cmd, paths):
		cmd.Println("There is nothing that adopt can change.")
	case !approved && !confirm(cmd, plan):
		return errors.New("nothing was changed: answer yes on a terminal, or add -auto-approve")
	default:
		if err := installAndEdit(cmd, paths, plan.Edits); err != nil {
			return err
		}
		printNextSteps(cmd, plan)
	}
	warnOfUnprotected(cmd, paths)
	return nil
}

// refuseFailures returns an error that holds each root module's.
func refuseFailures[R job.Report](outcomes []job.Outcome[R]) error {
	var faults []error
	for _, o := range outcomes {
		if o.Err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", o.Path, o.Err))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w\n\nNo configuration was changed. Correct that, or leave the root module out with --exclude, and run adopt again", errors.Join(faults...))
}

func migrationRun(cmd *cobra.Command) (migrate.Run, error) {
	excluded, err := job.Exclusions(cmd)
	return migrate.Run{WorkDir: job.WorkDir(cmd), Excluded: excluded}, err
}

func readRootModule(_ context.Context, dir string) (migrateReport, error) {
	root, err := migrate.Read(dir)
	return migrateReport{root: root}, err
}
