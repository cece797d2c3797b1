package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	rt "runshim/internal/repotest"
)

func TestCheck(t *testing.T) {
	override := func(t *testing.T, r *rt.Repo, source, dir string) {
		rt.Write(t, filepath.Join(r.Home, ".terraformrc"), `provider_installation { dev_overrides { "`+source+`" = "`+dir+`" } }`)
	}
	for name, c := range map[string]struct {
		arrange func(*testing.T, *rt.Repo)
		status  int
		want    string
	}{
		"installed":   {func(*testing.T, *rt.Repo) {}, 0, rt.Platform + ".upstream/terraform-provider-google_v7.0.0_x5\n"},
		"fresh clone": {func(t *testing.T, r *rt.Repo) { rt.Must(t, os.RemoveAll(r.DataDir)) }, 1, "run `runshim install`"},
		"upgrade": {func(t *testing.T, r *rt.Repo) {
			rt.Must(t, os.Remove(r.LockPath()))
			r.Init(rt.Google, "7.1.0")
		}, 1, "7.1.0 does not go through runshim: the package is upstream's own"},
		"beta added": {func(_ *testing.T, r *rt.Repo) { r.Init(rt.Beta, pinned) }, 1, "google-beta 7.0.0 does not go through"},
		"hash missing": {func(t *testing.T, r *rt.Repo) {
			rt.Write(t, r.LockPath(), strings.Replace(rt.Read(t, r.LockPath()), rt.Hash(t, r.Slot(rt.Google, pinned)), "h1:other", 1))
		}, 1, "lacks its hash"},
		"modes dropped": {func(t *testing.T, r *rt.Repo) {
			rt.Must(t, os.Chmod(filepath.Join(r.Slot(rt.Google, pinned), "terraform-provider-google"), 0o644))
		}, 1, "not executable, as after a copy that drops file modes: run `chmod +x '"},
		"upstream altered": {func(t *testing.T, r *rt.Repo) {
			rt.Write(t, filepath.Join(r.Slot(rt.Google, pinned)+".upstream", "LICENSE.txt"), "altered")
		}, 1, "the checksum of"},
		"overridden by upstream": {func(t *testing.T, r *rt.Repo) {
			override(t, r, "hashicorp/google", r.Slot(rt.Google, pinned)+".upstream")
		}, 1, ".terraformrc sends it to"},
		"overridden by runshim": {func(t *testing.T, r *rt.Repo) {
			rt.Runshim(t, filepath.Join(r.Home, "terraform-provider-google"), "")
			override(t, r, "hashicorp/google", r.Home)
		}, 0, "route:    dev_overrides in"},
		"overridden by runshim, before init": {func(t *testing.T, r *rt.Repo) {
			rt.Runshim(t, filepath.Join(r.Home, "terraform-provider-google"), "")
			override(t, r, "hashicorp/google", r.Home)
			rt.Must(t, os.RemoveAll(r.DataDir))
		}, 1, "run `terraform init`"},
		"override for another host": {func(t *testing.T, r *rt.Repo) { override(t, r, rt.Tofu, "/elsewhere") }, 0, "installed in place"},
		"reattached":                {func(t *testing.T, _ *rt.Repo) { t.Setenv("TF_REATTACH_PROVIDERS", `{"hashicorp/google": {}}`) }, 1, "TF_REATTACH_PROVIDERS"},
		"wrong RUNSHIM_UPSTREAM":    {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_UPSTREAM", "absent") }, 1, "RUNSHIM_UPSTREAM names"},
		"one rule disabled":         {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_DISABLE", "volume-order") }, 0, "Disabled rules: volume-order"},
		"all rules disabled":        {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_DISABLE", "all") }, 0, "every rule is disabled"},
	} {
		t.Run(name, func(t *testing.T) {
			c.arrange(t, installed(t))
			stdout, stderr := invoke(t, c.status, "check")
			if c.status != 0 {
				stdout = ""
			}
			rt.Contains(t, stdout+stderr, c.want)
		})
	}
}
