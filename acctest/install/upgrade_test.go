package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestInstallBesideAPluginCacheAndAcrossUpgrades(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{}, oneService())
	cache := filepath.Join(r.Home, "plugin cache")
	rt.Must(t, os.Mkdir(cache, 0o755))
	r.Setenv("TF_PLUGIN_CACHE_DIR", cache)
	r.TF(0, "init")
	original, cached := r.Read(lockFile), rt.Tree(t, cache)
	upstreamHash := rt.Hash(t, r.Mirror.Package(r.Registry(), "google"))

	// One binary is enough: an older build, unpacked anywhere and deleted afterwards.
	older := r.otherBuild()
	r.Exits(0, older, "install")
	rt.Must(t, os.Remove(older))
	rt.Contains(t, r.Runshim(0, "check").Stdout, "(another build)")
	r.Setenv("RUNSHIM_DISABLE", "no-such-rule") // which upstream alone would not mind
	rt.Contains(t, r.TF(1, "plan").Stderr, "no-such-rule")
	r.Setenv("RUNSHIM_DISABLE", "")

	rt.Contains(t, r.Runshim(0, "install").Stdout, "in place of another build")
	if lock := r.Read(lockFile); strings.Count(lock, "h1:") != 2 {
		t.Errorf("want upstream's hash and one more:\n%s", lock)
	}
	unchanged(t, cached, cache)
	if rt.Hash(t, r.Mirror.Package(r.Registry(), "google")) != upstreamHash {
		t.Error("the mirror changed")
	}

	rt.Must(t, r.Write(lockFile, original))
	r.TF(1, "plan")
	rt.Contains(t, r.Runshim(1, "check").Stderr, "lacks its hash")
	r.Runshim(0, "install")
	r.Runshim(0, "check")

	newer, err := machine.Rig.Tools.Mirror(t.Context(), "5.42.0")
	rt.Must(t, err)
	r.Mirror = newer
	r.configure("provider_installation {\n" + r.mirrorBlock() + "}\n")
	r.TF(0, "init", "-upgrade")
	rt.Contains(t, r.Runshim(1, "check").Stderr, "5.42.0 does not go through runshim")
	r.Runshim(0, "install")
	rt.Contains(t, r.Runshim(0, "check").Stdout, ".upstream/terraform-provider-google_v5.42.0")
	r.TF(0, "plan")
}

// init unpacks an archive, as from a registry, over whatever is in the package's directory.
func TestInitFromAnArchiveAfterTheHashWasDropped(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{CLI: tools.Terraform15}, oneService())
	r.useArchive()

	r.TF(0, "init")
	original := r.Read(lockFile)
	r.Runshim(0, "install")
	installed := r.Read(lockFile)
	rt.Must(t, r.Write(lockFile, original))
	r.TF(0, "init")
	r.Runshim(0, "install")
	r.lockIs(installed)
	rt.Must(t, os.Remove(filepath.Join(r.Dir, lockFile)))
	r.TF(0, "init")
	r.Runshim(0, "uninstall")
	r.lockIs(original)
	r.TF(0, "plan")
}

func TestMirrorInThePluginDirectory(t *testing.T) {
	t.Parallel()
	for _, cli := range rig.Sample(tools.Terraform115, tools.OpenTofu111) {
		t.Run(cli.String(), func(t *testing.T) {
			t.Parallel()
			first := newRepo(t, rig.Setup{CLI: cli}, withChildModule())
			first.TF(0, "init")
			first.configure("")
			first.Setenv("XDG_CONFIG_HOME", filepath.Join(first.Home, "xdg"))
			rt.Must(t, os.RemoveAll(filepath.Join(first.Home, ".terraform.d")))
			result := first.Runshim(0, "mirror")
			rt.Contains(t, result.Stderr, "module.child (./child): hashicorp/google-beta", "`runshim install`")
			if strings.Contains(result.Stdout, "filesystem_mirror") {
				t.Errorf("asks for configuration that is not needed:\n%s", result.Stdout)
			}

			// Another repository of the same user.
			r := *first
			workspace := *first.Workspace
			r.Workspace, workspace.Dir = &workspace, t.TempDir()
			rt.Must(t, r.Write("main.tf", service("google", "api")+`terraform {
  required_providers {
    google = { source = "runshim.local/runshim/google" }
  }
}`))
			r.TF(0, "init")
			r.Runshim(0, "check")

			newer := r.otherBuild()
			r.Exits(1, newer, "mirror")
			r.follow(r.Exits(0, newer, "mirror", "-force").Stdout)
			rt.Contains(t, r.Runshim(0, "check").Stdout, "(another build)")
			r.TF(0, "plan")
		})
	}
}
