package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	rt "runshim/internal/repotest"
)

func writeRootModules(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		rt.Write(t, filepath.Join(dir, "main.tf"), `provider "google" {}`)
	}
}

type lineReport string

func (r lineReport) Print(stdout, stderr io.Writer) {
	if r != "" {
		_, _ = fmt.Fprintln(stdout, "did", r)
		_, _ = fmt.Fprintf(stderr, "Warning: mind %s\n  and this\n", r)
	}
}

// runInEnvs runs a job on the root modules below envs.
func runInEnvs(ctx context.Context, work Func[lineReport]) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	cmd := PerRootModule(&cobra.Command{SilenceErrors: true, SilenceUsage: true}, work)
	cmd.Flags().String(ChdirFlag, "envs", "")
	cmd.Flags().Bool(recursiveFlag, true, "")
	cmd.SetArgs([]string{})
	cmd.SetOut(&out)
	cmd.SetErr(&errOut)
	err = cmd.ExecuteContext(WithLoader(ctx))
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
	if diff := cmp.Diff(want, stdout+stderr); diff != "" || !errors.Is(err, ExitStatus(1)) {
		t.Errorf("%v (-want +got):\n%s", err, diff)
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
