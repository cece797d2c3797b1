package cli

import (
	"regexp"
	"strings"
	"testing"

	"runshim/internal/install"
	rt "runshim/internal/repotest"
)

// afterLock holds what may befall the files that lock has written.
var afterLock = map[string]func(*testing.T, *rt.Repo){
	"nothing": func(*testing.T, *rt.Repo) {},
	"the hashes have comments, as an earlier release wrote them": func(t *testing.T, r *rt.Repo) {
		lock := rt.Read(t, r.LockPath())
		for _, hash := range regexp.MustCompile(`"h1:[^"]+"`).FindAllString(rt.Read(t, install.PinName), -1) {
			lock = strings.Replace(lock, hash+",", hash+", # runshim 1.0.0 linux_amd64", 1)
		}
		rt.Write(t, r.LockPath(), lock)
	},
	"the pin is saved on Windows": func(t *testing.T, _ *rt.Repo) {
		rt.Write(t, install.PinName, "\ufeff"+strings.ReplaceAll(rt.Read(t, install.PinName), "\n", "\r\n"))
	},
}

func TestLockPinsTheRelease(t *testing.T) {
	for name, befall := range afterLock {
		t.Run(name, func(t *testing.T) {
			r := rt.New(t)
			r.Init(rt.Google, pinned)
			original := rt.Tree(t, r.Dir)
			dir, binary := released(t, "1.0.0")
			invoke(t, 0, "lock", "--release", dir)
			befall(t, r)

			const warning = "has locked release 1.0.0 of runshim, and plans here run another build"
			installBuild(t, rt.Runshim(t, r.Home+"/runshim", "2.0.0"))
			_, stderr := invoke(t, 0, "check")
			rt.Contains(t, stderr, warning)
			_, stderr = invoke(t, 1, "check", "--strict")
			rt.Contains(t, stderr, warning)
			installBuild(t, binary)
			invoke(t, 0, "check", "--strict")
			invoke(t, 0, "uninstall")
			invoke(t, 0, "lock", "--remove")
			treeIs(t, r.Dir, original)

			invoke(t, 0, "lock", "--release", dir)
			befall(t, r)
			_, stderr = invoke(t, 0, "install")
			rt.Contains(t, stderr, warning)
		})
	}
}

func TestADamagedPinIsNamedAndLockMendsIt(t *testing.T) {
	installed(t)
	for _, text := range []string{"", "{}", "<<<<<<< HEAD\n"} {
		rt.Write(t, install.PinName, text)
		_, stderr := invoke(t, 0, "check")
		rt.Contains(t, stderr, install.PinName, "run `runshim lock` again")
	}
	dir, binary := released(t, "1.0.0")
	invoke(t, 0, "lock", "--release", dir)
	installBuild(t, binary)
	if _, stderr := invoke(t, 0, "check"); stderr != "" {
		t.Error(stderr)
	}
}

func TestWhatAKilledRunLeftIsRemoved(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	original := rt.Tree(t, r.Dir)
	for _, path := range []string{r.LockPath(), "." + install.PinName, archiveIn("terraform.d/plugins", foreign)} {
		rt.Write(t, path+".runshim-draft", "cut sh")
	}
	invoke(t, 0, "lock", "--remove")
	invoke(t, 0, "vendor", "--remove")
	treeIs(t, r.Dir, original)
}
