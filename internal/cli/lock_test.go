package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"runshim/internal/install"
	"runshim/internal/locate"
	rt "runshim/internal/repotest"
)

// foreign is a platform that no test runs on.
const foreign = "windows_386"

// released returns a release's directory, and its runshim for this machine.
func released(t *testing.T, version string) (dir, binary string) {
	t.Helper()
	binary = rt.Runshim(t, filepath.Join(t.TempDir(), "runshim"), version)
	return rt.Release(t, version, map[string]string{rt.Platform: rt.Read(t, binary), foreign: "for Windows " + version}), binary
}

func installBuild(t *testing.T, binary string) {
	t.Helper()
	repo, err := locate.Open(".")
	rt.Must(t, err)
	_, err = install.Installer{Repo: repo}.Install(binary)
	rt.Must(t, err)
}

func lockIs(t *testing.T, r *rt.Repo, want string) {
	t.Helper()
	if got := rt.Read(t, r.LockPath()); got != want {
		t.Errorf("the lock file is:\n%s\nwant:\n%s", got, want)
	}
}

func TestLock(t *testing.T) {
	for name, layout := range map[string]*strings.Replacer{"LF": strings.NewReplacer(), "CRLF": strings.NewReplacer("\n", "\r\n")} {
		t.Run(name, func(t *testing.T) {
			r := rt.New(t)
			r.Init(rt.Google, pinned)
			r.Init(rt.Beta, pinned)
			original := layout.Replace(rt.Read(t, r.LockPath()))
			rt.Write(t, r.LockPath(), original)
			dir, binary := released(t, "1.0.0")

			stdout, stderr := invoke(t, 0, "lock", "--release", dir)
			rt.Contains(t, stdout, "hashes added", "permits runshim 1.0.0", "-platform="+foreign)
			rt.Contains(t, stderr, "this runshim is not the one in release 1.0.0")
			committed := rt.Read(t, r.LockPath())
			for _, name := range []string{"terraform-provider-google.exe", "terraform-provider-google-beta.exe"} {
				onWindows := t.TempDir()
				rt.Write(t, filepath.Join(onWindows, name), "for Windows 1.0.0")
				rt.Contains(t, committed, rt.Hash(t, onWindows))
			}
			stdout, _ = invoke(t, 0, "lock", "--release", dir)
			rt.Contains(t, stdout, "already has")

			installBuild(t, binary)
			invoke(t, 0, "check")
			lockIs(t, r, committed)
			invoke(t, 0, "uninstall")
			lockIs(t, r, committed)
			invoke(t, 0, "lock", "--remove")
			lockIs(t, r, original)
		})
	}
}

func TestLockReplacesTheFormerReleaseButNotTheInstalledBuild(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	original := rt.Read(t, r.LockPath())
	newDir, newBinary := released(t, "2.0.0")
	invoke(t, 0, "lock", "--release", newDir)
	want := rt.Read(t, r.LockPath())

	rt.Write(t, r.LockPath(), original)
	oldDir, oldBinary := released(t, "1.0.0")
	installBuild(t, oldBinary)
	invoke(t, 0, "lock", "--release", oldDir)
	invoke(t, 0, "lock", "--release", newDir)
	invoke(t, 0, "check")
	installBuild(t, newBinary)
	lockIs(t, r, want)
}

func TestLockNeedsNoInitAndOnlyTheChosenArchives(t *testing.T) {
	r := rt.New(t)
	r.Lock(rt.Google, pinned, "h1:upstream")
	dir, _ := released(t, "1.0.0")
	rt.Must(t, os.Remove(filepath.Join(dir, "runshim_1.0.0_"+rt.Platform+".tar.gz")))
	sums := filepath.Join(dir, "SHA256SUMS")
	rt.Write(t, sums, "\ufeff"+strings.TrimSpace(strings.ReplaceAll(rt.Read(t, sums), "\n", "\r\n")))
	invoke(t, 0, "lock", "--release", dir, "--platform", foreign)
	if lock := rt.Read(t, r.LockPath()); strings.Count(lock, "h1:") != 2 {
		t.Errorf("want one more hash:\n%s", lock)
	}
}

func TestLockRefuses(t *testing.T) {
	const archive = "runshim_1.0.0_" + foreign + ".zip"
	for want, c := range map[string]struct {
		damage func(dir string)
		args   []string
	}{
		"name that with --release":     {damage: func(dir string) { rt.Must(t, os.Remove(filepath.Join(dir, "SHA256SUMS"))) }},
		"lists no archive":             {damage: func(dir string) { rt.Write(t, filepath.Join(dir, "SHA256SUMS"), "<html>") }},
		"leave it out with --platform": {damage: func(dir string) { rt.Must(t, os.Remove(filepath.Join(dir, archive))) }},
		"does not match its checksum":  {damage: func(dir string) { rt.Write(t, filepath.Join(dir, archive), "cut short") }},
		"has no build for plan9_arm":   {damage: func(string) {}, args: []string{"--platform", "plan9_arm"}},
	} {
		t.Run(want, func(t *testing.T) {
			r := rt.New(t)
			r.Init(rt.Google, pinned)
			original := rt.Read(t, r.LockPath())
			dir, _ := released(t, "1.0.0")
			c.damage(dir)
			_, stderr := invoke(t, 1, append([]string{"lock", "--release", dir}, c.args...)...)
			rt.Contains(t, stderr, want)
			lockIs(t, r, original)
		})
	}
	_, stderr := invoke(t, 2, "lock", "--platform", "linux/amd64")
	rt.Contains(t, stderr, "OS_ARCH")
	invoke(t, 2, "lock", "--remove", "--platform", foreign)
}
