package cli

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
)

const withIgnoreChanges = `provider "google" {}

resource "google_cloud_run_v2_service" "api" {
  name = "api-${var.env}"
  lifecycle {
    ignore_changes = [client, traffic, deletion_protection]
  }
}
`

func TestMigrateEditsOnlyWithWriteAndAsItsDiffSays(t *testing.T) {
	rt.New(t)
	for _, dir := range []string{"patched", "written"} {
		rt.Write(t, dir+"/my env/main.tf", withIgnoreChanges)
	}
	stdout, stderr := invoke(t, 0, "-chdir=patched", "migrate", "--recursive")
	rt.Contains(t, stdout, "api: client (client-marks)", "Add --write")
	rt.Contains(t, stderr, "my env/main.tf:6: google_cloud_run_v2_service.api: deletion_protection", "`runshim require`")
	if diff := cmp.Diff(rt.Tree(t, "written"), rt.Tree(t, "patched")); diff != "" {
		t.Fatalf("files changed:\n%s", diff)
	}

	apply := exec.Command("git", "apply")
	apply.Dir, apply.Stdin = "patched", strings.NewReader(stdout)
	if output, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("git apply: %v\n%s\n%s", err, output, stdout)
	}
	_, stderr = invoke(t, 0, "-chdir=written/my env", "migrate", "--write")
	rt.Contains(t, stderr, "`runshim require`")
	rt.Contains(t, rt.Read(t, "written/my env/main.tf"), "ignore_changes = [deletion_protection]")
	if diff := cmp.Diff(rt.Tree(t, "patched"), rt.Tree(t, "written")); diff != "" {
		t.Errorf("the diff and --write differ:\n%s", diff)
	}
}

func TestMigrateAsksForNoGuardWhereThereIsOne(t *testing.T) {
	rt.New(t).Init(rt.Google, pinned)
	rt.Write(t, "main.tf", withIgnoreChanges)
	invoke(t, 0, "require")
	if _, stderr := invoke(t, 0, "migrate", "--write"); strings.Contains(stderr, "require") || strings.Contains(stderr, "lock file") {
		t.Error(stderr)
	}
}

func TestMigrateNamesWhatWouldLoseTheLists(t *testing.T) {
	rt.New(t).Init(rt.Google, pinned)
	rt.Write(t, "main.tf", withIgnoreChanges)
	invoke(t, 0, "require")
	rt.Write(t, "alias.tf", `provider "google" { alias = "eu" }`)
	rt.Write(t, ".gitignore", ".*.hcl\n")
	rt.Must(t, exec.Command("git", "init", "-q").Run())
	_, stderr := invoke(t, 0, "migrate", "--write")
	rt.Contains(t, stderr, "the guard misses provider google.eu: run `runshim require`", "git ignores .runshim.hcl")
}

func TestMigrateLeavesAModuleThatABrokenRootModuleCalls(t *testing.T) {
	rt.New(t)
	const caller = "provider \"google\" {}\nmodule \"m\" { source = \"../app\" }\n"
	rt.Write(t, "app/main.tf", withIgnoreChanges)
	rt.Write(t, "a/main.tf", caller)
	rt.Write(t, "b/main.tf", caller)
	rt.Write(t, "b/broken.tf", "resource {")
	stdout, stderr := invoke(t, 1, "migrate", "--recursive", "--write")
	rt.Contains(t, stdout+stderr, "1 succeeded, 1 failed (b)", "broken.tf:1", "b uses this file too", "correct what holds it back")
	rt.Contains(t, rt.Read(t, "app/main.tf"), withIgnoreChanges)
}
