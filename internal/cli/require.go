package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/cli/inspect"
	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/roots"
	"runshim/internal/settings"
	"runshim/internal/tfconfig"
)

func requireCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "require",
		Short: "Make any run without runshim stop, before it can undo a deploy",
		Long: `Write runshim_override.tf, the guard. It gives each google and google-beta
configuration of this root module arguments that upstream refuses and runshim
takes out. Without runshim, plan and apply then stop and say to install it. With
runshim, they stop if .runshim.hcl is missing, so one is created if there is none.
A configuration with a runshim block, as adopt writes it, needs no guard.

Commit both files. Run this again after you add or remove a provider block.`,
		Example: `  runshim require
  runshim require --recursive
  runshim require --remove`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take the guard away again")
	index := sync.OnceValue(func() *roots.Index { return &roots.Index{WorkDir: workDir(cmd)} })
	return perRootModule(cmd, exclusively(func(ctx context.Context, dir string) (requireReport, error) {
		repo, err := openBeforeInit(dir)
		if err != nil {
			return requireReport{}, err
		}
		if remove {
			return removeGuard(repo)
		}
		if err := refuseCalledModule(index(), repo); err != nil {
			return requireReport{}, err
		}
		return writeGuard(ctx, repo)
	}))
}

func refuseCalledModule(index *roots.Index, repo locate.Repository) error {
	dir, err := tfconfig.RealPath(repo.Dir)
	if err != nil {
		return err
	}
	usage, err := index.Around(dir, dir)
	if err != nil || usage.Callers[dir] == "" {
		return err
	}
	return fmt.Errorf("%s calls this module, which with a guard would lose its caller's project and default labels: guard the root modules that call it instead",
		inspect.Relative(repo, usage.Callers[dir]))
}

// A requireReport is what require did in one root module.
type requireReport struct {
	changes    []fileedit.Edit
	conclusion string
	warnings   []string
}

func writeGuard(ctx context.Context, repo locate.Repository) (requireReport, error) {
	edits, err := guard.Adding(repo, guard.PinnedArguments(ctx, repo))
	if err != nil {
		return requireReport{}, err
	}
	if slices.ContainsFunc(edits, func(e fileedit.Edit) bool { return e.After != nil }) || len(edits) == 0 && len(guard.Take(repo).Files()) > 0 {
		edits = append(edits, guard.AddingSettings(repo.Dir)...)
	}
	if err := fileedit.Apply(edits); err != nil {
		return requireReport{}, err
	}
	survey := guard.Take(repo)
	guarded, err := survey.Check()
	r := requireReport{changes: edits, conclusion: "Guarded: " + strings.Join(guarded, ", ")}
	if len(r.changes) > 0 {
		r.conclusion += "\nCommit these changes. From then on, a run without runshim stops and says to run `runshim install`."
	}
	files := survey.Files()
	if nearest, _ := settings.Nearest(repo.Dir); nearest != "" {
		files = append(files, nearest)
	}
	r.warnings = gitIgnoreWarnings(repo, files)
	return r, err
}

func removeGuard(repo locate.Repository) (requireReport, error) {
	edits, err := guard.Removing(repo.Dir)
	if err == nil {
		err = fileedit.Apply(edits)
	}
	if err != nil {
		return requireReport{}, err
	}
	r := requireReport{changes: edits}
	if left := guard.Take(repo).Files(); len(left) > 0 {
		return r, fmt.Errorf("%s holds the guard too, and is not runshim's to edit: delete the line with %q", left[0], settings.GuardSentence)
	}
	edits = guard.RemovingSettings(repo.Dir)
	if err := fileedit.Apply(edits); err != nil {
		return r, err
	}
	if r.changes = append(r.changes, edits...); len(r.changes) == 0 {
		r.conclusion = "There is no guard here."
	}
	if advice := guardAdvice(repo); advice != "" {
		r.warnings = []string{advice}
	}
	return r, nil
}

// Print names each file that changed.
func (r requireReport) Print(stdout, stderr io.Writer) {
	for _, change := range r.changes {
		verb := "Wrote"
		if change.After == nil {
			verb = "Removed"
		}
		_, _ = fmt.Fprintln(stdout, verb, filepath.Base(change.Path))
	}
	if r.conclusion != "" {
		_, _ = fmt.Fprintln(stdout, r.conclusion)
	}
	printWarnings(stderr, r.warnings)
}
