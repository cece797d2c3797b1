package cli

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/migrate"
	"runshim/internal/fileedit"
	"runshim/internal/settings"
)

func migrateCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Replace ignore_changes on Cloud Run resources",
		Long: `Print the diff that replaces ignore_changes on Cloud Run resources. Entries that
a rule covers go, and the rest become ignore lists in the root module's
.runshim.hcl. Only --write edits files, and it makes all of the edits or none.
To have the lists in the provider block instead, use adopt.

What cannot be translated, and other people's modules, are left and named. To
migrate a module that several root modules call, use --recursive.`,
		Example: `  runshim migrate
  runshim migrate --recursive --write && runshim require --recursive`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := rootModulePaths(cmd)
			if err != nil {
				return err
			}
			return holdingAll(cmd, paths, func() error { return migrateRootModules(cmd, paths, write) })
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "edit the files")
	return cmd
}

func migrationRun(cmd *cobra.Command) (migrate.Run, error) {
	excluded, err := exclusions(cmd)
	return migrate.Run{WorkDir: workDir(cmd), Excluded: excluded}, err
}

func readRootModule(_ context.Context, dir string) (migrateReport, error) {
	root, err := migrate.Read(dir)
	return migrateReport{root: root}, err
}

// migrateRootModules reads each root module as a job, and then plans and writes
// them together, since they may share files.
func migrateRootModules(cmd *cobra.Command, paths []string, write bool) error {
	run, err := migrationRun(cmd)
	if err != nil {
		return err
	}
	outcomes := runOn(cmd, paths, activity{title: "Root modules read"}, readRootModule)
	var roots []*migrate.Root
	var read []*outcome[migrateReport]
	for i, o := range outcomes {
		if o.Err == nil {
			roots, read = append(roots, o.Report.root), append(read, &outcomes[i])
		} else {
			run.Failed = append(run.Failed, filepath.Join(run.WorkDir, o.Path))
		}
	}
	plan, err := run.ToSettingsFiles(roots)
	if err == nil && write {
		err = fileedit.Apply(plan.Edits)
	}
	if err != nil {
		return err
	}
	for i, o := range read {
		o.Report = migrateReport{migration: plan.Migrations[i], written: write}
		if plan.Migrations[i].Removes {
			o.Report.warnings = migrationWarnings(filepath.Join(run.WorkDir, o.Path))
		}
	}
	return printOutcomes(cmd, outcomes)
}

// migrationWarnings says what else a root module needs once its entries are gone.
func migrationWarnings(dir string) []string {
	repo, err := openBeforeInit(dir)
	if err != nil {
		return []string{err.Error(), unguardedLists}
	}
	var warnings []string
	if len(repo.Pins) == 0 {
		warnings = append(warnings, "no lock file here pins google. If this is a child module, migrate the root modules that call it instead: only their lists count.")
	}
	survey := guard.Take(repo)
	if _, err := survey.Check(); err != nil && survey.HasGuard() {
		warnings = append(warnings, messages(err)...)
	} else if len(survey.Unprotected()) > 0 {
		warnings = append(warnings, unguardedLists)
	}
	return append(warnings, gitIgnoreWarnings(repo, []string{filepath.Join(repo.Dir, settings.FileName)})...)
}
