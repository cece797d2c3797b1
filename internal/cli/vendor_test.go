package cli

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/sumdb/dirhash"

	rt "runshim/internal/repotest"
)

func archiveIn(mirror, platform string) string {
	return filepath.Join(mirror, rt.Google, "terraform-provider-google_"+pinned+"_"+platform+".zip")
}

// vendors requires a locked archive with these members.
func vendors(t *testing.T, r *rt.Repo, platform string, want ...string) {
	t.Helper()
	path := archiveIn("terraform.d/plugins", platform)
	hash, err := dirhash.HashZip(path, dirhash.Hash1)
	rt.Must(t, err)
	rt.Contains(t, rt.Read(t, r.LockPath()), hash)
	archive, err := zip.OpenReader(path)
	rt.Must(t, err)
	var members []string
	for _, member := range archive.File {
		members = append(members, fmt.Sprintf("%s %o", member.Name, member.Mode().Perm()))
	}
	rt.Must(t, archive.Close())
	if !slices.Equal(members, want) {
		t.Errorf("the archive holds %q, want %q", members, want)
	}
}

func treeIs(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, rt.Tree(t, dir)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestVendor(t *testing.T) {
	r := rt.New(t)
	cache := r.InitFromCache(rt.Google, pinned)
	original, cached := rt.Tree(t, r.Dir), rt.Tree(t, cache)
	older, binary := released(t, "1.0.0")
	newer, _ := released(t, "2.0.0")
	installBuild(t, binary)

	for _, release := range []string{older, newer, newer} {
		stdout, stderr := invoke(t, 0, "vendor", "--release", release)
		rt.Contains(t, stdout, "_"+rt.Platform+".zip (0.", " MB)", "runshim vendor --remove")
		rt.Contains(t, stdout, "init` in this root module's own directory", "-chdir=DIR init` misses")
		vendors(t, r, rt.Platform, "terraform-provider-google 755", "upstream/LICENSE.txt 644", "upstream/terraform-provider-google_v7.0.0_x5 755")
		if lock := rt.Read(t, r.LockPath()); strings.Count(lock, "h1:") != 2 || stderr != "" {
			t.Errorf("want upstream's hash, one more, and no warning:\n%s%s", lock, stderr)
		}
	}
	rt.Write(t, "main.tf", "terraform {\ncloud {}\n}")
	stdout, stderr := invoke(t, 0, "check")
	rt.Contains(t, stdout, "route:    vendored for "+rt.Platform)
	if warns := strings.Contains(stderr, "another machine"); warns == (rt.Platform == "linux_amd64") {
		t.Errorf("a warning about runners: %v", warns)
	}
	rt.Must(t, os.Remove("main.tf"))

	vendored := rt.Tree(t, r.Dir)
	for _, command := range []string{"install", "uninstall"} {
		stdout, _ := invoke(t, 0, command)
		rt.Contains(t, stdout, "left alone: runshim is vendored")
	}
	treeIs(t, r.Dir, vendored)
	invoke(t, 0, "vendor", "--remove")
	treeIs(t, r.Dir, original)
	treeIs(t, cache, cached)
}

func TestInstallUnpacksWhatATeammateHasVendored(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	release, _ := released(t, "1.0.0")
	invoke(t, 0, "vendor", "--release", release)
	committed := rt.Read(t, r.LockPath())
	rt.Must(t, os.RemoveAll(r.DataDir))
	rt.Upstream(t, r.Slot(rt.Google, pinned), rt.Google, pinned)
	_, stderr := invoke(t, 1, "check")
	rt.Contains(t, stderr, "run `runshim install` (it is vendored for")

	archive := archiveIn("terraform.d/plugins", rt.Platform)
	good := rt.Read(t, archive)
	rt.Write(t, archive, rt.Zip(t, fstest.MapFS{"terraform-provider-google": {}, "upstream/other": {}}))
	for _, command := range []string{"install", "check"} {
		_, stderr = invoke(t, 1, command)
		rt.Contains(t, stderr, "the checksum of", "is not in the lock file")
	}

	rt.Write(t, archive, good)
	invoke(t, 0, "install")
	invoke(t, 0, "check")
	lockIs(t, r, committed)
}

func TestVendorForAnotherPlatform(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	release, _ := released(t, "1.0.0")
	mirror := t.TempDir()
	args := []string{"vendor", "--release", release, "--platform", foreign, "--upstream-mirror", mirror}
	before := rt.Tree(t, r.Dir)
	_, stderr := invoke(t, 1, args...)
	rt.Contains(t, stderr, "providers mirror -platform="+foreign)

	packed := rt.Zip(t, fstest.MapFS{"terraform-provider-google_v7.0.0_x5.exe": {Data: []byte("for Windows")}})
	rt.Write(t, archiveIn(mirror, foreign), packed)
	_, stderr = invoke(t, 1, args...)
	rt.Contains(t, stderr, "providers lock -platform="+foreign)
	treeIs(t, r.Dir, before)

	rt.Write(t, r.LockPath(), strings.Replace(rt.Read(t, r.LockPath()), "zh:00", fmt.Sprintf("zh:%x", sha256.Sum256([]byte(packed))), 1))
	before = rt.Tree(t, r.Dir)
	t.Setenv("TF_PLUGIN_CACHE_DIR", "/shared/cache")
	_, stderr = invoke(t, 0, args...)
	rt.Contains(t, stderr, "init will fail in a fresh clone on this machine", "the plugin cache /shared/cache")
	_, stderr = invoke(t, 1, "check")
	rt.Contains(t, stderr, "it is vendored for "+foreign)

	// An upgrade keeps the platform, and needs upstream from nowhere else.
	newer, _ := released(t, "2.0.0")
	invoke(t, 0, "vendor", "--release", newer)
	vendors(t, r, foreign, "terraform-provider-google.exe 755", "upstream/terraform-provider-google_v7.0.0_x5.exe 755")
	invoke(t, 0, "vendor", "--remove")
	treeIs(t, r.Dir, before)
}

func TestVendorLeavesTheUsersOwnArchive(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	rt.Write(t, archiveIn("terraform.d/plugins", rt.Platform), rt.Zip(t, os.DirFS(r.Slot(rt.Google, pinned))))
	before := rt.Tree(t, r.Dir)
	_, stderr := invoke(t, 1, "vendor")
	rt.Contains(t, stderr, "is in the way", "--upstream-mirror")
	stdout, _ := invoke(t, 0, "vendor", "--remove")
	rt.Contains(t, stdout, "was not vendored")
	treeIs(t, r.Dir, before)
}
