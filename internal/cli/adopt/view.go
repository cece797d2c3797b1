package adopt

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"runshim/internal/cli/job"
	"runshim/internal/lockfile"
)

// printPlan prints one diff, and below it what a reviewer should know.
func printPlan(cmd *cobra.Command, planned plan) {
	cmd.Print(planned.diff)
	job.PrintSection(cmd.OutOrStdout(), "These entries go from ignore_changes, since a rule does their work. All others stay:", planned.covered)
	var paths, vendored []string
	for _, root := range planned.adopted {
		if paths = append(paths, root.path); root.vendorsAnew() {
			vendored = append(vendored, root.path)
		}
	}
	job.PrintSection(cmd.OutOrStdout(), "Installing runshim adds its hash to "+lockfile.Name+", which init writes if need be, in:", paths)
	job.PrintSection(cmd.OutOrStdout(), "This runshim replaces the one that is vendored in terraform.d, in:", vendored)
	for _, root := range planned.adopted {
		job.PrintWarningsOf(cmd, root.path, root.warnings)
	}
	job.PrintWarnings(cmd.ErrOrStderr(), planned.obstacles)
}

// obstacles says what adopt must leave to the user in a root module.
func (root *rootModule) obstacles() []string {
	var lines []string
	if root.held != "" {
		lines = append(lines, root.path+": it stays as it is, because "+root.held+".")
	}
	for _, provider := range root.providers {
		if provider.byHand != "" {
			lines = append(lines, root.path+": "+strings.TrimSpace(provider.byHand))
		}
	}
	return lines
}

const nextSteps = `
The edits are made, and runshim is installed. Plan to see that nothing new shows
(a root module with a backend may ask for init first), and commit. From then on, a
run without runshim stops and says to run ` + "`runshim install`" + `. In CI, run
` + "`runshim install --recursive` and `runshim check --recursive --strict`" + `.
`

const nextShare = `
ignore_changes keeps a deploy, but it also drops your own edits of those fields. To
let the last writer win, add this to the runshim block and apply once:

    share { fields = ["image", "traffic"] }

Then you can take the image and traffic out of ignore_changes, in modules that only
these root modules call. Deploys and rollbacks are still kept, and your edits land.
`

func printNextSteps(cmd *cobra.Command, planned plan) {
	if len(planned.edits) == 0 {
		cmd.Println("runshim is installed, and no file was edited.")
	} else {
		cmd.Print(nextSteps)
	}
	cmd.Print(nextShare)
}

// printUnfinished comes last, so that nobody takes a part for the whole.
func printUnfinished(cmd *cobra.Command, planned plan) {
	job.PrintSection(cmd.ErrOrStderr(), "\nWarning: these root modules are not set up yet, for the reasons above, so `runshim check --strict` fails there:", planned.unfinished)
}

func confirm(cmd *cobra.Command) bool {
	terminal, ok := cmd.InOrStdin().(*os.File)
	if !ok || !isatty.IsTerminal(terminal.Fd()) {
		return false
	}
	cmd.PrintErr("Go on? Type yes: ")
	return saysYes(terminal)
}

func saysYes(in io.Reader) bool {
	answer, _ := bufio.NewReader(in).ReadString('\n')
	return slices.Contains([]string{"yes", "y"}, strings.ToLower(strings.TrimSpace(answer)))
}
