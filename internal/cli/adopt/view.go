package adopt

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/job"
	"runshim/internal/cli/migrate"
	"runshim/internal/locate"
)

// printAdoption prints one diff, and below it what a reviewer should know.
func printAdoption(cmd *cobra.Command, paths []string, plan migrate.Plan) {
	var covered, left []string
	for i, m := range plan.Migrations {
		cmd.Print(m.Diff)
		for _, line := range m.Covered {
			covered = append(covered, filepath.ToSlash(paths[i])+": "+line)
		}
		for _, line := range m.Left {
			if !slices.Contains(left, line) {
				left = append(left, line)
			}
		}
	}
	job.PrintSection(cmd.OutOrStdout(), coveredHeading, covered)
	job.PrintSection(cmd.ErrOrStderr(), leftHeading, left)
	for i, m := range plan.Migrations {
		if m.Held != "" {
			job.PrintWarningsOf(cmd, paths[i], []string{"it stays as it is, with its ignore_changes and no runshim block, because " + m.Held + "."})
		}
		job.PrintWarningsOf(cmd, paths[i], m.Cautions)
	}
}

const nextSteps = `
The edits are made, and runshim is installed. Plan to see that nothing new shows
(a root module with a backend may ask for init first), and commit. From then on, a
run without runshim stops and says to run ` + "`runshim install`" + `. In CI, run
` + "`runshim check --recursive --strict`" + `.
`

const nextShare = `
Next: like ignore_changes, an ignore list also drops your own edits to its fields.
Change ignore to share, and apply once with no other edit: that only saves a record
of each resource. From then on deploys are still kept, and your edits land.
`

func printNextSteps(cmd *cobra.Command, plan migrate.Plan) {
	switch {
	case len(plan.Edits) == 0:
		cmd.Println("runshim is installed, and no file was edited.")
	case slices.ContainsFunc(plan.Migrations, func(m *migrate.Migration) bool { return m.Removes }):
		cmd.Print(nextSteps + nextShare)
	default:
		cmd.Print(nextSteps + "\nNext: if a pipeline deploys, add share { fields = [\"image\"] } to the runshim block.\n")
	}
}

// warnOfUnprotected comes last, so that nobody takes a part for the whole.
func warnOfUnprotected(cmd *cobra.Command, paths []string) {
	var left []string
	for _, path := range paths {
		if repo, err := locate.OpenBeforeInit(filepath.Join(job.WorkDir(cmd), path)); err == nil && len(guard.Take(repo).Unprotected()) > 0 {
			left = append(left, filepath.ToSlash(path))
		}
	}
	job.PrintSection(cmd.ErrOrStderr(), "\nWarning: these root modules are not protected yet, for the reasons above, so `runshim check --strict` fails there:", left)
}

func confirm(cmd *cobra.Command, plan migrate.Plan) bool {
	terminal, ok := cmd.InOrStdin().(*os.File)
	if !ok || !isatty.IsTerminal(terminal.Fd()) {
		return false
	}
	if len(plan.Edits) > 0 {
		cmd.PrintErr("Make these edits, and install runshim? Type yes: ")
	} else {
		cmd.PrintErr("No file needs an edit. Install runshim? Type yes: ")
	}
	return saysYes(terminal)
}

func saysYes(in io.Reader) bool {
	answer, _ := bufio.NewReader(in).ReadString('\n')
	return slices.Contains([]string{"yes", "y"}, strings.ToLower(strings.TrimSpace(answer)))
}

const (
	coveredHeading = "These are covered already, so they need no new list:"
	leftHeading    = "Warning: these stay in ignore_changes:"
)

type migrateReport struct{ root *migrate.Root }

func (migrateReport) Print(_, _ io.Writer) {}
