package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"runshim/internal/cli/guard"
	"runshim/internal/locate"
	"runshim/internal/settings"
)

func requireCommand() *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:   "require",
		Short: "Make any run without runshim stop, before it can undo a deploy",
		Long: `Write runshim_override.tf, the guard. It gives each google and google-beta
configuration of this root module an argument that upstream refuses and runshim
takes out. Without runshim, plan and apply then stop and say to install it. With
runshim, they stop if .runshim.hcl is missing, so one is created if there is none.

Commit both files. Run this again after you add or remove a provider block.`,
		Example: `  runshim require
  runshim require --recursive
  runshim require --remove`,
		Args: cobra.NoArgs,
	}
	cmd.Flags().BoolVar(&remove, "remove", false, "take the guard away again")
	return perRootModule(cmd, func(_ context.Context, dir string) (requireReport, error) {
		repo, err := openBeforeInit(dir)
		if err != nil {
			return requireReport{}, err
		}
		if remove {
			return removeGuard(repo)
		}
		return writeGuard(repo)
	})
}

// openBeforeInit is locate.Open for a root module that may have no lock file yet.
func openBeforeInit(dir string) (locate.Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return locate.Repository{}, err
	}
	bare := locate.Repository{Dir: dir, DataDir: filepath.Join(dir, ".terraform")}
	if _, err := os.Lstat(bare.LockPath()); err != nil {
		return bare, nil
	}
	return locate.Open(dir)
}

// A requireReport is what require did in one root module.
type requireReport struct {
	changes    []guard.Change
	conclusion string
	warnings   []string
}

func writeGuard(repo locate.Repository) (requireReport, error) {
	changes, err := guard.Write(repo)
	if err != nil {
		return requireReport{changes: changes}, err
	}
	created, settingsErr := guard.CreateSettings(repo.Dir)
	guarded, checkErr := guard.Check(repo)
	r := requireReport{changes: append(changes, created...), conclusion: "Guarded: " + strings.Join(guarded, ", ")}
	if len(r.changes) > 0 {
		r.conclusion += "\nCommit these changes. From then on, a run without runshim stops and says to run `runshim install`."
	}
	files := guard.Files(repo)
	if nearest, _ := settings.Nearest(repo.Dir); nearest != "" {
		files = append(files, nearest)
	}
	r.warnings = gitIgnoreWarnings(repo, files)
	return r, errors.Join(settingsErr, checkErr)
}

func removeGuard(repo locate.Repository) (requireReport, error) {
	changes, err := guard.Remove(repo.Dir)
	r := requireReport{changes: changes}
	if err != nil {
		return r, err
	}
	if left := guard.Files(repo); len(left) > 0 {
		return r, fmt.Errorf("%s holds the guard too, and is not runshim's to edit: delete the line with %q", left[0], settings.GuardSentence)
	}
	removed, err := guard.RemoveSettings(repo.Dir)
	if r.changes = append(r.changes, removed...); len(r.changes) == 0 {
		r.conclusion = "There is no guard here."
	}
	if advice := guardAdvice(repo); advice != "" {
		r.warnings = []string{advice}
	}
	return r, err
}

// Print names each file that changed.
func (r requireReport) Print(stdout, stderr io.Writer) {
	for _, change := range r.changes {
		verb := "Wrote"
		if change.Removed {
			verb = "Removed"
		}
		_, _ = fmt.Fprintln(stdout, verb, change.File)
	}
	if r.conclusion != "" {
		_, _ = fmt.Fprintln(stdout, r.conclusion)
	}
	printWarnings(stderr, r.warnings)
}

// gitIgnoreWarnings names the files that git ignores and does not track. The
// usual .gitignore for Terraform has *_override.tf. Without git there are none.
func gitIgnoreWarnings(repo locate.Repository, paths []string) []string {
	var warnings []string
	for _, path := range paths {
		ask := exec.Command("git", "check-ignore", "--quiet", "--", "./"+filepath.Base(path))
		ask.Dir = filepath.Dir(path)
		if !settings.InTerragruntCache(path) && ask.Run() == nil {
			warnings = append(warnings, fmt.Sprintf("git ignores %s, so no other clone gets it. Add the line !%s to the end of .gitignore, and commit both.",
				relativePath(repo, path), filepath.Base(path)))
		}
	}
	return warnings
}
