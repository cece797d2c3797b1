package cli

import (
	"os"
	"path/filepath"
	"testing"

	rt "runshim/internal/repotest"
)

func writeRootModules(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		rt.Write(t, filepath.Join(dir, "main.tf"), `provider "google" {}`)
	}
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
		if cmd.Flag("recursive") != nil {
			_, stderr := invoke(t, 1, cmd.Name(), "--recursive", "--exclude", "envs", "--exclude", "old")
			rt.Contains(t, stderr, "leaves out every root module")
		}
	}
	_, stderr := invoke(t, 2, "install", "--exclude", "old")
	rt.Contains(t, stderr, "--exclude needs --recursive")
}
