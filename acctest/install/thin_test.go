package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"runshim/acctest/rig"
	"runshim/acctest/tools"
	rt "runshim/internal/repotest"
)

func TestAlteredUpstreamIsRefused(t *testing.T) {
	t.Parallel()
	r := newRepo(t, rig.Setup{}, oneService())
	r.useArchive()
	r.TF(0, "init")
	r.Runshim(0, "install")
	cache := filepath.Join(r.Home, "runshim cache")
	r.Setenv("RUNSHIM_CACHE_DIR", cache)
	r.await("a plan to remember upstream's checksum", func() bool {
		r.TF(0, "plan")
		remembered, _ := os.ReadDir(filepath.Join(cache, "checksums"))
		return len(remembered) > 0
	})

	path := filepath.Join(rt.At(t, r.Dir).Slot(rt.Google, upstream)+".upstream", "terraform-provider-google_v"+upstream)
	before, err := os.Stat(path)
	rt.Must(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	rt.Must(t, err)
	_, err = file.WriteAt([]byte("x"), 15) // padding in an ELF header, so it would still run
	rt.Must(t, err)
	rt.Must(t, file.Close())
	rt.Must(t, os.Chtimes(path, time.Time{}, before.ModTime()))
	rt.Contains(t, r.TF(1, "plan").Stderr, "checksum", "altered")
	rt.Contains(t, r.Runshim(1, "check").Stderr, "checksum")

	r.Runshim(0, "uninstall")
	r.TF(0, "init")
	r.Runshim(0, "install")
	r.TF(0, "plan")
}

// An artifact holds files in place of links, and no modes.
func TestARootModuleCarriedAsAnArtifact(t *testing.T) {
	t.Parallel()
	r := deployed(t, rig.Setup{CLI: tools.OpenTofu111}, oneService())
	r.Runshim(0, "install")
	r.TF(0, "plan", "-out=saved")

	job := r.clone(t)
	job.Exits(0, "/bin/sh", "-ec", `cp -RL "$0"/.terraform "$0"/saved . && find . -type f -exec chmod 644 {} +`, r.Dir)
	rt.Must(t, os.RemoveAll(r.Dir))
	job.Runshim(0, "install")
	job.TF(0, "init")
	job.Exits(0, job.CLIPath, "apply", "saved")
	job.plansQuietly()
}

func TestLockIsCommittedOnce(t *testing.T) {
	t.Parallel()
	r := deployed(t, rig.Setup{CLI: tools.Terraform115}, oneService())
	release := rt.Release(t, "1.0.0", map[string]string{tools.Platform: rt.Read(t, r.Binary()), "windows_386": "another platform's"})
	r.Exits(0, "/bin/sh", "-ec", `cd "$0" && tar xzf runshim_*.tar.gz`, release)
	if result := r.Exits(0, filepath.Join(release, "runshim"), "lock"); result.Stderr != "" {
		t.Error(result.Stderr)
	}
	committed := r.Read(lockFile)
	rt.Contains(t, r.Read(".runshim-release.json"), "windows_386")

	clone := r.clone(t)
	clone.TF(0, "init")
	if said := clone.Runshim(0, "install").Stdout; strings.Contains(said, "Committing") {
		t.Errorf("there is nothing to commit, yet install says:\n%s", said)
	}
	clone.TF(0, "init", "-lockfile=readonly")
	clone.plansQuietly()
	clone.lockIs(committed)
}
