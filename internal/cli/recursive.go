package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"runshim/internal/cli/roots"
)

const recursiveFlag = "recursive"

// recursiveCommands are those whose jobs may run side by side. mirror's may
// not, since they would publish to one place.
var recursiveCommands = []string{"check", "compare", "install", "lock", "migrate", "require", "uninstall", "vendor"}

func addRecursiveFlags(root *cobra.Command) {
	for _, cmd := range root.Commands() {
		if slices.Contains(recursiveCommands, cmd.Name()) {
			cmd.Flags().Bool(recursiveFlag, false, "work on every root module in and below the directory")
		}
	}
}

func isRecursive(cmd *cobra.Command) bool {
	recursive, _ := cmd.Flags().GetBool(recursiveFlag)
	return recursive
}

var errInterrupted = errors.New("interrupted before it started")

// runRecursively returns the outcomes in the order of their paths. A root module
// inside another one starts when that one has finished.
func runRecursively[R report](cmd *cobra.Command, work job[R]) ([]outcome[R], error) {
	paths, err := findRootModules(cmd)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome[R], len(paths))
	progress := startProgress(cmd, len(paths))
	var group errgroup.Group
	// Jobs wait for disks and APIs, and a plan takes hundreds of megabytes.
	group.SetLimit(min(max(runtime.GOMAXPROCS(0), 4), 8))
	finished := map[string]chan struct{}{}
	for i, path := range paths {
		// A job may write a settings file that the root modules below it then find.
		enclosing, done := nearestAbove(finished, path), make(chan struct{})
		finished[path] = done
		group.Go(func() error {
			defer close(done)
			if enclosing != nil {
				<-enclosing
			}
			o := outcome[R]{Path: filepath.ToSlash(path), Err: errInterrupted}
			if cmd.Context().Err() == nil {
				o.Report, o.Err = work(cmd.Context(), filepath.Join(workDir(cmd), path))
			}
			outcomes[i] = o
			progress.advance()
			return nil
		})
	}
	return outcomes, group.Wait()
}

// nearestAbove returns the entry of the nearest directory above a relative path, or nil.
func nearestAbove(byPath map[string]chan struct{}, path string) chan struct{} {
	for path != "." {
		if path = filepath.Dir(path); byPath[path] != nil {
			return byPath[path]
		}
	}
	return nil
}

// findRootModules returns paths from the command's directory, and names what it skips.
func findRootModules(cmd *cobra.Command) ([]string, error) {
	tree, err := roots.Scan(workDir(cmd))
	if err != nil {
		return nil, err
	}
	paths, skipped := tree.Roots()
	for _, s := range skipped {
		path, _ := filepath.Rel(tree.Dir, s.Dir)
		cmd.PrintErrf("Skipped %s: %s.\n", filepath.ToSlash(path), s.Reason)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("found no root module that uses google or google-beta in or below %s: run `terraform init` or `tofu init` in each, or name another directory with --chdir", tree.Dir)
	}
	for i, dir := range paths {
		paths[i], _ = filepath.Rel(tree.Dir, dir)
	}
	return paths, refuseSharedDataDir(paths)
}

// refuseSharedDataDir keeps two jobs from writing to one data directory.
func refuseSharedDataDir(paths []string) error {
	dataDir := os.Getenv("TF_DATA_DIR")
	userOf := map[string]string{}
	for _, path := range paths {
		dir := dataDir
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(path, dir)
		}
		if other, taken := userOf[dir]; taken {
			return fmt.Errorf("TF_DATA_DIR=%s gives the root modules %s and %s one data directory: unset it, set it to a path inside each, or run the command in one at a time", dataDir, other, path)
		}
		userOf[dir] = path
	}
	return nil
}

// A progress is one line that counts finished jobs, on a terminal only.
type progress struct {
	terminal *os.File // nil if there is none
	total    int

	mu   sync.Mutex
	done int
}

func startProgress(cmd *cobra.Command, total int) *progress {
	p := &progress{total: total}
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		p.terminal = file
	}
	p.draw()
	return p
}

func (p *progress) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	p.draw()
}

// draw overwrites the line, with blanks once all jobs are done.
func (p *progress) draw() {
	if p.terminal == nil {
		return
	}
	line := fmt.Sprintf("Root modules done: %d of %d", p.done, p.total)
	if p.done == p.total {
		line = strings.Repeat(" ", len(line)) + "\r"
	}
	_, _ = p.terminal.WriteString("\r" + line)
}

// printUnderHeading also names the root module in each warning and error, for
// those who read standard error apart.
func (o outcome[R]) printUnderHeading(cmd *cobra.Command) {
	cmd.Printf("==> %s\n", o.Path)
	var problems strings.Builder
	o.Report.Print(cmd.OutOrStdout(), &problems)
	if o.Err != nil {
		fmt.Fprintln(&problems, "Error:", strings.TrimSpace(o.Err.Error()))
	}
	for line := range strings.Lines(problems.String()) {
		if kind, text, _ := strings.Cut(line, ": "); kind == "Warning" || kind == "Error" {
			line = kind + ": " + o.Path + ": " + text
		}
		cmd.PrintErr(line)
	}
	cmd.Println()
}

func summary[R report](outcomes []outcome[R]) string {
	failed := failedPaths(outcomes)
	text := fmt.Sprintf("Root modules: %d succeeded, %d failed", len(outcomes)-len(failed), len(failed))
	if len(failed) > 0 {
		text += " (" + strings.Join(failed, ", ") + ")"
	}
	return text + "."
}

func failedPaths[R report](outcomes []outcome[R]) []string {
	var paths []string
	for _, o := range outcomes {
		if o.Err != nil {
			paths = append(paths, o.Path)
		}
	}
	return paths
}
