package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/migrate"
	"runshim/internal/settings"
)

func migrateCommand() *cobra.Command {
	var write bool
	cmd := &cobra.Command{
		Use:   "migrate",
		Short: "Replace ignore_changes on Cloud Run resources",
		Long: `Print the diff that replaces ignore_changes on Cloud Run resources. Entries that
a rule covers go, and the rest become ignore lists in the root module's
.runshim.hcl, for those resources alone. Only --write edits files.

What cannot be translated, and other people's modules, are left and named. To
migrate a module that several root modules call, use --recursive.`,
		Example: `  runshim migrate
  runshim migrate --recursive --write && runshim require --recursive`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcomes, err := migrateRootModules(cmd, write)
			if err != nil {
				return err
			}
			return printOutcomes(cmd, outcomes)
		},
	}
	cmd.Flags().BoolVar(&write, "write", false, "edit the files")
	return cmd
}

// migrateRootModules reads each root module as a job, and then plans and writes
// them together, since they may share files.
func migrateRootModules(cmd *cobra.Command, write bool) ([]outcome[migrateReport], error) {
	outcomes, err := runJob(cmd, func(_ context.Context, dir string) (migrateReport, error) {
		root, err := migrate.Read(dir)
		return migrateReport{root: root}, err
	})
	if err != nil {
		return nil, err
	}
	var roots []*migrate.Root
	var read []*outcome[migrateReport]
	for i, o := range outcomes {
		if o.Err == nil {
			roots, read = append(roots, o.Report.root), append(read, &outcomes[i])
		}
	}
	migrations, err := migrate.Plan(workDir(cmd), roots)
	if err != nil {
		return nil, err
	}
	if write {
		migrate.Write(migrations)
	}
	for i, o := range read {
		o.Report, o.Err = migrateReport{migration: migrations[i], written: write}, migrations[i].Err
		if migrations[i].Removes {
			o.Report.warnings = migrationWarnings(filepath.Join(workDir(cmd), o.Path))
		}
	}
	return outcomes, nil
}

// migrationWarnings says what else a root module needs once its entries are gone.
func migrationWarnings(dir string) []string {
	repo, err := openBeforeInit(dir)
	if err != nil {
		return []string{err.Error(), runRequire}
	}
	var warnings []string
	if len(repo.Pins) == 0 {
		warnings = append(warnings, "no lock file here pins google. If this is a child module, migrate the root modules that call it instead: only their lists count.")
	}
	if len(guard.Files(repo)) == 0 {
		warnings = append(warnings, runRequire)
	} else if _, err := guard.Check(repo); err != nil {
		warnings = append(warnings, messages(err)...)
	}
	return append(warnings, gitIgnoreWarnings(repo, []string{filepath.Join(repo.Dir, settings.FileName)})...)
}

type migrateReport struct {
	root      *migrate.Root
	migration *migrate.Migration
	written   bool
	warnings  []string
}

func (r migrateReport) Print(stdout, stderr io.Writer) {
	m := r.migration
	if m == nil {
		return
	}
	for _, edit := range m.Edits {
		_, _ = fmt.Fprintln(stdout, edit.Diff())
	}
	printSection(stdout, "Rules cover these, so they need no list:", m.Covered)
	if m.Err == nil {
		_, _ = fmt.Fprintln(stdout, r.status())
	}
	printSection(stderr, "Warning: these stay in ignore_changes:", m.Left)
	printWarnings(stderr, m.Cautions)
	printWarnings(stderr, r.warnings)
}

func (r migrateReport) status() string {
	switch m := r.migration; {
	case m.Removes && r.written:
		return "The edits are made. Plan through runshim to check that nothing new shows."
	case m.Removes:
		return "No file was changed. Add --write to make the edits."
	case len(m.Left) > 0:
		return "Nothing can be migrated."
	}
	return "No Cloud Run resource has ignore_changes."
}

func printSection(out io.Writer, heading string, lines []string) {
	if len(lines) > 0 {
		_, _ = fmt.Fprintf(out, "%s\n  %s\n", heading, strings.Join(lines, "\n  "))
	}
}
