package cli

import (
	"fmt"
	"io"

	"runshim/internal/cli/migrate"
)

const (
	coveredHeading = "These are covered already, so they need no new list:"
	leftHeading    = "Warning: these stay in ignore_changes:"
)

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
	_, _ = io.WriteString(stdout, m.Diff)
	printSection(stdout, coveredHeading, m.Covered)
	_, _ = fmt.Fprintln(stdout, r.status())
	printSection(stderr, leftHeading, m.Left)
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
