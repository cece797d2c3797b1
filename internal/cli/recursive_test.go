package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	rt "runshim/internal/repotest"
)

type lineReport string

func (r lineReport) Print(stdout, stderr io.Writer) {
	if r != "" {
		_, _ = fmt.Fprintln(stdout, "did", r)
		_, _ = fmt.Fprintf(stderr, "Warning: mind %s\n  and this\n", r)
	}
}

func writeRootModules(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		rt.Write(t, filepath.Join(dir, "main.tf"), `provider "google" {}`)
	}
}

// runInEnvs runs a job on the root modules below envs.
func runInEnvs(ctx context.Context, work job[lineReport]) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd := perRootModule(&cobra.Command{SilenceErrors: true, SilenceUsage: true}, work)
	cmd.Flags().String(chdirFlag, "envs", "")
	cmd.Flags().Bool(recursiveFlag, true, "")
	cmd.SetArgs([]string{})
	cmd.SetOut(&out)
	cmd.SetErr(&errOut)
	err = cmd.ExecuteContext(ctx)
	return out.String(), errOut.String(), err
}

func TestRecursivePrintsInOrderAndOutlastsAFailure(t *testing.T) {
	rt.New(t)
	writeRootModules(t, "envs/a", "envs/b", "envs/c d", "elsewhere")
	lastStarted := make(chan struct{})
	stdout, stderr, err := runInEnvs(t.Context(), func(_ context.Context, dir string) (lineReport, error) {
		switch filepath.Base(dir) {
		case "a":
			<-lastStarted // never, if jobs ran one after another
		case "b":
			return "", errors.New("broken")
		default:
			close(lastStarted)
		}
		return lineReport(filepath.ToSlash(dir)), nil
	})
	const want = "==> a\ndid envs/a\n\n==> b\n\n==> c d\ndid envs/c d\n\nRoot modules: 2 succeeded, 1 failed (b).\n" +
		"Warning: a: mind envs/a\n  and this\nError: b: broken\nWarning: c d: mind envs/c d\n  and this\n"
	if diff := cmp.Diff(want, stdout+stderr); diff != "" || !errors.Is(err, exitStatus(1)) {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestRecursiveFinishesARootModuleBeforeThoseInsideIt(t *testing.T) {
	rt.New(t)
	writeRootModules(t, "envs/a", "envs/a/deep/inner", "envs/b")
	laterFinished := make(chan struct{})
	var outerFinished atomic.Bool
	_, stderr, err := runInEnvs(t.Context(), func(_ context.Context, dir string) (lineReport, error) {
		switch filepath.Base(dir) {
		case "a":
			<-laterFinished
			time.Sleep(50 * time.Millisecond) // for a job that starts too early to show itself
			outerFinished.Store(true)
		case "b":
			close(laterFinished)
		default:
			if !outerFinished.Load() {
				return "", errors.New("started too early")
			}
		}
		return "", nil
	})
	if err != nil {
		t.Error(stderr)
	}
}

func TestRecursiveStartsNoJobAfterAnInterrupt(t *testing.T) {
	rt.New(t)
	writeRootModules(t, "envs/a", "envs/b")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	stdout, stderr, _ := runInEnvs(ctx, func(context.Context, string) (lineReport, error) { return "it", nil })
	rt.Contains(t, stdout+stderr, "0 succeeded, 2 failed (a, b)", "Error: b: interrupted")
}

func TestRecursiveRefusals(t *testing.T) {
	r := rt.New(t)
	rt.Write(t, "modules/app/main.tf", `resource "google_cloud_run_v2_job" "this" {}`)
	_, stderr := invoke(t, 1, "check", "--recursive")
	rt.Contains(t, stderr, "Skipped modules/app: it has no lock file", "found no root module", r.Dir)

	writeRootModules(t, "envs/a", "envs/b")
	for _, shared := range []string{r.Home, filepath.Join("..", "data")} {
		t.Setenv("TF_DATA_DIR", shared)
		_, stderr = invoke(t, 1, "install", "--recursive")
		rt.Contains(t, stderr, "TF_DATA_DIR", "one data directory")
	}
}

func TestCompareRecursiveJSONHoldsEachError(t *testing.T) {
	rt.New(t)
	writeRootModules(t, "a", "b")
	rt.Must(t, os.Mkdir("empty", 0o755))
	stdout, stderr := invoke(t, 1, "compare", "--recursive", "--json")
	rt.Contains(t, stdout, `"format_version": "1.0"`, `"path": "a"`, `"path": "b"`, `"error": "there is no .terraform.lock.hcl`)
	rt.Contains(t, stderr, "0 succeeded, 2 failed")
	if stdout, _ = invoke(t, 1, "-chdir=a", "compare", "--json"); stdout != "" {
		t.Errorf("a failed comparison printed %q", stdout)
	}
}

func TestEveryRecursiveCommandTakesExclude(t *testing.T) {
	rt.New(t)
	writeRootModules(t, "envs/a", "envs/b", "old/c")
	stdout, _ := invoke(t, 1, "-exclude", "old", "uninstall", "-recursive", "-exclude=envs/b")
	rt.Contains(t, stdout, "==> envs/a\n", "0 succeeded, 1 failed")
	for _, cmd := range rootCommand().Commands() {
		if cmd.Flag(recursiveFlag) != nil {
			_, stderr := invoke(t, 1, cmd.Name(), "--recursive", "--exclude", "envs", "--exclude", "old")
			rt.Contains(t, stderr, "leaves out every root module")
		}
	}
	_, stderr := invoke(t, 2, "install", "--exclude", "old")
	rt.Contains(t, stderr, "--exclude needs --recursive")
}
