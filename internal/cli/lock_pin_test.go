package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"runshim/internal/install"
	rt "runshim/internal/repotest"
)

var lockComment = regexp.MustCompile(` # runshim .*`)

// afterLock holds what may befall the files that lock has written.
var afterLock = map[string]func(*testing.T, *rt.Repo){
	"nothing": func(*testing.T, *rt.Repo) {},
	"init drops the comments": func(t *testing.T, r *rt.Repo) {
		rt.Write(t, r.LockPath(), lockComment.ReplaceAllString(rt.Read(t, r.LockPath()), ""))
	},
	"an earlier runshim wrote no pin": func(t *testing.T, _ *rt.Repo) { rt.Must(t, os.Remove(install.PinName)) },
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

func TestNoHashGoesOnACommentsWordAlone(t *testing.T) {
	const comment = " # runshim 1.0.0 linux_amd64"
	for name, hashes := range map[string]string{
		"copied onto all":            `"h1:a",# "h1:b",# "zh:c",#`,
		"copied, and one hash added": `"h1:a",# "h1:b",# "h1:c",`,
		"on the only hash":           `"h1:a",#`,
		"on a registry's hash":       `"h1:a", "zh:b",#`,
		"on upstream's own":          `"UPSTREAM",# "h1:b",`,
	} {
		for _, withPin := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				r := rt.New(t)
				r.Init(rt.Google, pinned)
				dir, _ := released(t, "1.0.0")
				if withPin {
					invoke(t, 0, "lock", "--release", dir)
				}
				lines := strings.NewReplacer(" ", "\n", "#", comment, "UPSTREAM", rt.Hash(t, r.Slot(rt.Google, pinned))).Replace(hashes)
				updated := "provider \"" + rt.Google + "\" {\nversion = \"" + pinned + "\"\nhashes = [\n" + lines + "\n]\n}\n"
				want := strings.ReplaceAll(updated, comment, "")

				rt.Write(t, r.LockPath(), updated)
				stdout, _ := invoke(t, 0, "lock", "--remove")
				rt.Contains(t, stdout, "comments removed")
				lockIs(t, r, want)

				rt.Write(t, r.LockPath(), updated)
				invoke(t, 0, "lock", "--release", dir)
				invoke(t, 0, "lock", "--remove")
				lockIs(t, r, want)
			})
		}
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
	rt.Write(t, r.LockPath()+".runshim-busy", "")
	invoke(t, 0, "lock", "--remove")
	invoke(t, 0, "vendor", "--remove")
	treeIs(t, r.Dir, original)
}
