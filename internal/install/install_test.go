package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"runshim/internal/dirlock"
	"runshim/internal/locate"
	rt "runshim/internal/repotest"
)

const pinned = "7.0.0"

func open(t *testing.T) Installer {
	t.Helper()
	repo, err := locate.Open(".")
	rt.Must(t, err)
	return Installer{Repo: repo}
}

func build(t *testing.T, name string) string {
	t.Helper()
	return rt.Runshim(t, filepath.Join(t.TempDir(), "runshim"), name)
}

func outcomes(t *testing.T, results []Result, err error, want []Outcome) {
	t.Helper()
	rt.Must(t, err)
	if !slices.EqualFunc(results, want, func(r Result, o Outcome) bool { return r.Outcome == o }) {
		t.Fatalf("got %v, want %q", results, want)
	}
}

func install(t *testing.T, binary string, want ...Outcome) {
	t.Helper()
	results, err := open(t).Install(binary)
	outcomes(t, results, err, want)
}

func uninstall(t *testing.T, want ...Outcome) {
	t.Helper()
	results, err := open(t).Uninstall()
	outcomes(t, results, err, want)
}

// installingInTurn installs as the command does, which holds the root module's directories.
func installingInTurn(t *testing.T, dir, binary string) func() error {
	return func() error {
		release, err := dirlock.Exclusive(t.Context(), Directories(dir)...)
		if err != nil {
			return err
		}
		defer release()
		repo, err := locate.Open(dir)
		return errors.Join(err, installing(binary)(Installer{Repo: repo}))
	}
}

func sameTree(t *testing.T, want map[string]string, dir string) {
	t.Helper()
	if diff := cmp.Diff(want, rt.Tree(t, dir)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", dir, diff)
	}
}

// runs requires that Terraform would accept the slot, and launch binary from it.
func runs(t *testing.T, r *rt.Repo, address, binary string) {
	t.Helper()
	slot := r.Slot(address, pinned)
	rt.Contains(t, rt.Read(t, r.LockPath()), rt.Hash(t, slot))
	executable, _ := locate.Package{Provider: locate.Provider(filepath.Base(address)), Dir: slot}.Executable()
	if entries, _ := os.ReadDir(slot); len(entries) != 1 {
		t.Errorf("%s holds more than runshim: %v", slot, entries)
	}
	if !SameContent(executable, binary) || !runnable(executable) {
		t.Errorf("%s does not launch %s", slot, binary)
	}
	if upstream, err := locate.Upstream(r.Dir, executable); err != nil || rt.Read(t, upstream) != address+pinned || !runnable(upstream) {
		t.Errorf("upstream is %s, %v", upstream, err)
	}
}

func TestInstallAndUninstall(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	r.Init("registry.terraform.io/hashicorp/random", pinned)
	cache := r.InitFromCache(rt.Beta, pinned)
	rt.Write(t, r.LockPath(), strings.ReplaceAll(rt.Read(t, r.LockPath()), "\n", "\r\n"))
	rt.Must(t, os.Chmod(r.LockPath(), 0o640))
	before, cacheBefore := rt.Tree(t, r.Dir), rt.Tree(t, cache)

	older, newer := build(t, "older"), build(t, "newer")
	install(t, older, Installed, Installed)
	runs(t, r, rt.Google, older)
	runs(t, r, rt.Beta, older)
	if target, _ := os.Readlink(r.Slot(rt.Beta, pinned) + ".upstream"); target != cache {
		t.Error("upstream is not shared with the cache")
	}
	google, errGoogle := os.Stat(filepath.Join(r.Slot(rt.Google, pinned), "terraform-provider-google"))
	beta, errBeta := os.Stat(filepath.Join(r.Slot(rt.Beta, pinned), "terraform-provider-google-beta"))
	if errGoogle != nil || errBeta != nil || !os.SameFile(google, beta) {
		t.Error("each provider has its own copy of runshim")
	}
	sameTree(t, cacheBefore, cache)

	installed := rt.Tree(t, r.Dir)
	install(t, older, Current, Current)
	sameTree(t, installed, r.Dir)

	olderHash := rt.Hash(t, r.Slot(rt.Google, pinned))
	install(t, newer, Replaced, Replaced)
	runs(t, r, rt.Google, newer)
	if strings.Contains(rt.Read(t, r.LockPath()), olderHash) {
		t.Error("the older build is still permitted")
	}

	uninstall(t, Removed, Removed)
	sameTree(t, before, r.Dir)
	sameTree(t, cacheBefore, cache)
	uninstall(t, NotInstalled, NotInstalled)
	sameTree(t, before, r.Dir)
}

func TestTheHashIsTheSameOnEveryMachine(t *testing.T) {
	first := rt.New(t)
	first.Init(rt.Google, pinned)
	install(t, build(t, "a"), Installed)

	second := rt.New(t)
	second.DataDir = t.TempDir()
	t.Setenv("TF_DATA_DIR", second.DataDir)
	second.InitFromCache(rt.Google, pinned)
	committed := rt.Read(t, first.LockPath())
	rt.Write(t, second.LockPath(), committed)
	install(t, build(t, "a"), Installed)
	if got := rt.Read(t, second.LockPath()); got != committed {
		t.Errorf("a committed lock file became:\n%s", got)
	}
}

func TestInstallRepairs(t *testing.T) {
	for name, damage := range map[string]func(t *testing.T, r *rt.Repo, slot, lock string){
		"the lock file checked out again": func(t *testing.T, r *rt.Repo, _, lock string) { rt.Write(t, r.LockPath(), lock) },
		"init unpacked upstream on top": func(t *testing.T, r *rt.Repo, slot, lock string) {
			rt.Upstream(t, slot, rt.Google, pinned)
			rt.Write(t, r.LockPath(), strings.Replace(lock, `    "zh:`, `    "`+rt.Hash(t, slot)+"\",\n    \"zh:", 1))
		},
		"init made a new lock file for that": func(t *testing.T, r *rt.Repo, slot, _ string) {
			rt.Upstream(t, slot, rt.Google, pinned)
			rt.Must(t, os.Remove(r.LockPath()))
			r.Lock(rt.Google, pinned, rt.Hash(t, slot))
		},
		"init put upstream back": func(t *testing.T, r *rt.Repo, slot, lock string) {
			rt.Must(t, os.RemoveAll(slot))
			rt.Upstream(t, slot, rt.Google, pinned)
			rt.Write(t, r.LockPath(), lock)
		},
		"the package deleted": func(t *testing.T, _ *rt.Repo, slot, _ string) { rt.Must(t, os.RemoveAll(slot)) },
		"a CI artifact dropped the modes": func(t *testing.T, _ *rt.Repo, slot, _ string) {
			rt.Must(t, os.Chmod(filepath.Join(slot, "terraform-provider-google"), 0o644))
			rt.Must(t, os.Chmod(filepath.Join(slot+".upstream", "terraform-provider-google_v7.0.0_x5"), 0o644))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, binary := rt.New(t), build(t, "a")
			r.Init(rt.Google, pinned)
			lock := rt.Read(t, r.LockPath())
			install(t, binary, Installed)
			installed := rt.Tree(t, r.Dir)
			damage(t, r, r.Slot(rt.Google, pinned), lock)
			_, err := open(t).Install(binary)
			rt.Must(t, err)
			sameTree(t, installed, r.Dir)
		})
	}
}

func TestInstallRefuses(t *testing.T) {
	for want, arrange := range map[string]func(*testing.T, *rt.Repo){
		"run `terraform init` first": func(_ *testing.T, r *rt.Repo) { r.Lock(rt.Google, pinned, "h1:absent") },
		"pins neither":               func(_ *testing.T, r *rt.Repo) { r.Init("registry.terraform.io/hashicorp/aws", pinned) },
		"was altered":                func(t *testing.T, r *rt.Repo) { rt.Write(t, r.Init(rt.Google, pinned), "altered") },
		"other repositories may share": func(t *testing.T, r *rt.Repo) {
			r.Init(rt.Google, pinned)
			providers, shared := filepath.Join(r.DataDir, "providers"), filepath.Join(r.Dir, "shared")
			rt.Must(t, os.Rename(providers, shared))
			rt.Must(t, os.Symlink(shared, providers))
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := rt.New(t)
			arrange(t, r)
			before := rt.Tree(t, r.Dir)
			_, err := open(t).Install(build(t, "a"))
			rt.Fails(t, err, want)
			sameTree(t, before, r.Dir)
		})
	}
}

func TestHardLinkedFilesAreNotAltered(t *testing.T) {
	r, elsewhere := rt.New(t), t.TempDir()
	rt.Must(t, os.Link(r.Init(rt.Google, pinned), filepath.Join(elsewhere, "provider")))
	rt.Must(t, os.Link(r.LockPath(), filepath.Join(elsewhere, "lock")))
	before := rt.Tree(t, elsewhere)
	install(t, build(t, "a"), Installed)
	sameTree(t, before, elsewhere)
}

func TestALinkedLockFileStaysALink(t *testing.T) {
	r, binary := rt.New(t), build(t, "a")
	r.Init(rt.Google, pinned)
	rt.Must(t, os.Rename(r.LockPath(), "common.hcl"))
	rt.Must(t, os.Symlink("common.hcl", r.LockPath()))
	before := rt.Tree(t, r.Dir)
	install(t, binary, Installed)
	runs(t, r, rt.Google, binary)
	uninstall(t, Removed)
	sameTree(t, before, r.Dir)
}

func TestRootModulesThatLinkToOneLockFileInstallAtOnce(t *testing.T) {
	first := rt.New(t)
	first.Init(rt.Google, pinned)
	original := rt.Read(t, first.LockPath())
	var installs []func() error
	for i := range 6 {
		r := rt.New(t)
		r.Init(rt.Google, pinned)
		rt.Must(t, os.Remove(r.LockPath()))
		rt.Must(t, os.Symlink(first.LockPath(), r.LockPath()))
		installs = append(installs, installingInTurn(t, r.Dir, build(t, fmt.Sprint(i))))
	}
	var group errgroup.Group
	for _, install := range installs {
		group.Go(install)
	}
	rt.Must(t, group.Wait())
	if lock := rt.Read(t, first.LockPath()); strings.Count(lock, "\n") != strings.Count(original, "\n")+len(installs) {
		t.Errorf("want a line for each build:\n%s", lock)
	}
}

func TestAfterTheCacheIsGone(t *testing.T) {
	r, binary := rt.New(t), build(t, "a")
	cache := r.InitFromCache(rt.Google, pinned)
	before := rt.Tree(t, r.Dir)
	install(t, binary, Installed)
	rt.Must(t, os.RemoveAll(cache))
	rt.Fails(t, installing(binary)(open(t)), "which was in "+cache, "delete "+r.Slot(rt.Google, pinned), "then `runshim install`")
	uninstall(t, NeedsInit)
	sameTree(t, before, r.Dir)
}

func TestUninstallWithNoUpstreamAtAll(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	lock := rt.Read(t, r.LockPath())
	install(t, build(t, "a"), Installed)
	rt.Must(t, os.RemoveAll(r.Slot(rt.Google, pinned)+".upstream"))
	uninstall(t, NeedsInit)
	if entries, _ := os.ReadDir(r.Slot(rt.Google, pinned)); len(entries) > 0 || rt.Read(t, r.LockPath()) != lock {
		t.Errorf("left %v and:\n%s", entries, rt.Read(t, r.LockPath()))
	}
}

func TestAMovedRootModuleStillRuns(t *testing.T) {
	r, binary := rt.New(t), build(t, "a")
	r.Init(rt.Google, pinned)
	// A relative link, to a mirror inside the root module.
	slot := r.Slot(rt.Google, pinned)
	rt.Must(t, os.Rename(slot, "mirrored"))
	rt.Must(t, os.Symlink("../../../../../../mirrored", slot))
	before := rt.Tree(t, r.Dir)
	install(t, binary, Installed)

	moved := rt.At(t, r.Dir+" moved")
	rt.Must(t, os.Rename(r.Dir, moved.Dir))
	t.Chdir(moved.Dir)
	runs(t, moved, rt.Google, binary)
	uninstall(t, Removed)
	sameTree(t, before, moved.Dir)
}

func TestUninstallKeepsOtherBuildsHashes(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	lock := strings.Replace(rt.Read(t, r.LockPath()), `"zh:00"`, `"h1:~teammate", "zh:00"`, 1)
	rt.Write(t, r.LockPath(), lock)
	install(t, build(t, "a"), Installed)
	uninstall(t, Removed)
	if got := rt.Read(t, r.LockPath()); got != lock {
		t.Errorf("got:\n%s", got)
	}
}

func TestUninstallCoversAVersionNoLongerPinned(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, "6.0.0")
	want := rt.Tree(t, r.Slot(rt.Google, "6.0.0"))
	install(t, build(t, "a"), Installed)
	rt.Must(t, os.Remove(r.LockPath()))
	r.Init(rt.Google, pinned)
	lock := rt.Read(t, r.LockPath())
	uninstall(t, NotInstalled, Removed)
	if got := rt.Read(t, r.LockPath()); got != lock {
		t.Errorf("the new version's entry changed:\n%s", got)
	}
	sameTree(t, want, r.Slot(rt.Google, "6.0.0"))
}

func TestInstallsAtOnce(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	before := rt.Tree(t, r.Dir)
	var group errgroup.Group
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		group.Go(installingInTurn(t, r.Dir, build(t, name)))
	}
	rt.Must(t, group.Wait())
	uninstall(t, Removed)
	sameTree(t, before, r.Dir)
}

func TestMirror(t *testing.T) {
	r, older, newer := rt.New(t), build(t, "older"), build(t, "newer")
	r.Init(rt.Google, pinned)
	install(t, older, Installed) // the mirror must get upstream, not this package
	mirror := Mirror{Dir: filepath.Join(r.Home, "my mirror")}
	publish := func(binary string, want Outcome) {
		t.Helper()
		pkg, got, err := mirror.Publish(open(t).Repo.Pins[0], binary)
		rt.Must(t, err)
		if got != want || pkg.Dir != filepath.Join(mirror.Dir, rt.Mirrored, pinned, rt.Platform) || !SameContent(filepath.Join(pkg.Dir, "terraform-provider-google"), binary) {
			t.Fatalf("%s in %s, want %s", got, pkg.Dir, want)
		}
		rt.Contains(t, rt.Read(t, r.LockPath()), rt.Hash(t, pkg.Inner().Dir))
	}
	publish(older, Installed)
	published := rt.Tree(t, mirror.Dir)
	publish(older, Current)

	_, _, err := mirror.Publish(open(t).Repo.Pins[0], newer)
	rt.Fails(t, err, "another build", "--force")
	sameTree(t, published, mirror.Dir)
	mirror.Force = true
	publish(newer, Replaced)
	mirror.beforeRename = func(string, string) error { return syscall.EXDEV }
	publish(older, Replaced)
	sameTree(t, published, mirror.Dir)
}
