package locate

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	rt "runshim/internal/repotest"
)

func TestProviderOf(t *testing.T) {
	for argv0, want := range map[string]Provider{
		"runshim":                   Google,
		"terraform-provider-google": Google,
		"terraform-provider-google-beta/terraform-provider-google_v7.0.0": Google,
		"terraform-provider-google-betamax":                               Google,
		"a b/terraform-provider-google-beta":                              GoogleBeta,
		"terraform-provider-google-beta.exe":                              GoogleBeta,
		"terraform-provider-google-beta_v7.0.0_x5.exe":                    GoogleBeta,
	} {
		if got := ProviderOf(argv0); got != want {
			t.Errorf("ProviderOf(%q) = %s, want %s", argv0, got, want)
		}
	}
}

const (
	asGoogle = "bin/terraform-provider-google"
	asBeta   = "bin/terraform-provider-google-beta"
)

func expect(t *testing.T, argv0, want string) {
	t.Helper()
	if got, err := Upstream(".", argv0); got != want || err != nil {
		t.Errorf("Upstream(%q) = %q, %v\nwant %q", argv0, got, err, want)
	}
}

// wrap makes a slot a runshim package and returns the upstream executable inside.
func wrap(t *testing.T, slot, address, version string) string {
	t.Helper()
	rt.Must(t, os.RemoveAll(slot))
	rt.Runshim(t, filepath.Join(slot, "terraform-provider-google"), "")
	return rt.Upstream(t, filepath.Join(slot, "upstream"), address, version)
}

// thin puts runshim alone in a slot, and returns the upstream executable beside it.
func thin(t *testing.T, slot string) string {
	t.Helper()
	rt.Must(t, os.Rename(slot, slot+".upstream"))
	rt.Runshim(t, filepath.Join(slot, "terraform-provider-google"), "")
	executable, _ := Package{Google, slot + ".upstream"}.Executable()
	return executable
}

func TestEachThinPackageRunsItsOwnPin(t *testing.T) {
	r := rt.New(t)
	pins := map[string]string{rt.Google: "5.0.0", rt.Tofu: "7.0.0"}
	want := map[string]string{}
	for address, version := range pins {
		r.Init(address, version)
		want[filepath.Join(".terraform/providers", address, version, rt.Platform, "terraform-provider-google")] = thin(t, r.Slot(address, version))
	}
	for argv0, upstream := range want {
		expect(t, argv0, upstream)
	}
}

func TestUpstreamOrder(t *testing.T) {
	r := rt.New(t)
	locked, lockedBeta := r.Init(rt.Google, "5.0.0"), r.Init(rt.Beta, "5.1.0")
	rt.Upstream(t, r.Slot(rt.Google, "7.0.0"), rt.Google, "7.0.0")
	expect(t, asGoogle, locked)
	expect(t, asBeta, lockedBeta)

	beside := rt.Upstream(t, filepath.Join(r.Dir, "bin", "upstream"), rt.Google, "6.0.0")
	expect(t, asGoogle, beside)
	expect(t, asBeta, lockedBeta)

	rt.Write(t, "chosen", "")
	t.Setenv("RUNSHIM_UPSTREAM_BETA", "chosen")
	expect(t, asGoogle, beside)
	expect(t, asBeta, filepath.Join(r.Dir, "chosen"))
	t.Setenv("RUNSHIM_UPSTREAM", "chosen")
	expect(t, asGoogle, filepath.Join(r.Dir, "chosen"))
}

func TestUpstreamThroughTheLockFile(t *testing.T) {
	for name, arrange := range map[string]func(*testing.T, *rt.Repo) string{
		"OpenTofu's host": func(_ *testing.T, r *rt.Repo) string { return r.Init(rt.Tofu, "5.0.0") },
		"a private host":  func(_ *testing.T, r *rt.Repo) string { return r.Init("tf.example/hashicorp/google", "5.0.0") },
		"TF_DATA_DIR": func(t *testing.T, r *rt.Repo) string {
			t.Setenv("TF_DATA_DIR", "../data")
			r.DataDir = filepath.Join(r.Dir, "../data")
			return r.Init(rt.Google, "5.0.0")
		},
		"a plugin cache": func(_ *testing.T, r *rt.Repo) string {
			r.InitFromCache(rt.Google, "5.0.0")
			return filepath.Join(r.Slot(rt.Google, "5.0.0"), "terraform-provider-google_v5.0.0_x5")
		},
		"an installed runshim": func(t *testing.T, r *rt.Repo) string {
			r.Init(rt.Google, "5.0.0")
			return wrap(t, r.Slot(rt.Google, "5.0.0"), rt.Google, "5.0.0")
		},
		"a thin runshim": func(t *testing.T, r *rt.Repo) string {
			r.Init(rt.Google, "5.0.0")
			return thin(t, r.Slot(rt.Google, "5.0.0"))
		},
		"a mirrored runshim": func(t *testing.T, r *rt.Repo) string {
			inner := wrap(t, r.Slot(rt.Mirrored, "5.0.0"), rt.Google, "5.0.0")
			r.Lock(rt.Mirrored, "5.0.0", rt.Hash(t, r.Slot(rt.Mirrored, "5.0.0")))
			return inner
		},
		"two hosts, one installed": func(_ *testing.T, r *rt.Repo) string {
			r.Lock(rt.Google, "7.0.0", "h1:absent")
			return r.Init(rt.Tofu, "5.0.0")
		},
		"an emulated CLI": func(t *testing.T, r *rt.Repo) string {
			dir := filepath.Join(r.Slot(rt.Google, "5.0.0"), "..", runtime.GOOS+"_mips")
			executable := rt.Upstream(t, dir, rt.Google, "5.0.0")
			r.Lock(rt.Google, "5.0.0", rt.Hash(t, dir))
			return executable
		},
		"runshim beside runshim": func(t *testing.T, r *rt.Repo) string {
			rt.Runshim(t, "bin/upstream/terraform-provider-google", "")
			return r.Init(rt.Google, "5.0.0")
		},
	} {
		t.Run(name, func(t *testing.T) { expect(t, asGoogle, arrange(t, rt.New(t))) })
	}
}

func TestUpstreamErrors(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*testing.T, *rt.Repo)
		want    string
	}{
		"no lock file":   {func(*testing.T, *rt.Repo) {}, "there is no .terraform.lock.hcl in"},
		"broken lock":    {func(t *testing.T, r *rt.Repo) { rt.Write(t, r.LockPath(), "provider {") }, ".terraform.lock.hcl:1"},
		"another vendor": {func(_ *testing.T, r *rt.Repo) { r.Init("registry.terraform.io/other/google", "5.0.0") }, "no entry for hashicorp/google"},
		"only a newer version": {func(t *testing.T, r *rt.Repo) {
			r.Lock(rt.Tofu, "5.0.0", "h1:absent")
			rt.Upstream(t, r.Slot(rt.Tofu, "7.0.0"), rt.Tofu, "7.0.0")
		}, "5.0.0/" + rt.Platform + ": run `tofu init`"},
		"altered": {func(t *testing.T, r *rt.Repo) { rt.Write(t, r.Init(rt.Google, "5.0.0"), "altered") }, "was altered"},
		"altered inside runshim": {func(t *testing.T, r *rt.Repo) {
			r.Init(rt.Google, "5.0.0")
			rt.Write(t, wrap(t, r.Slot(rt.Google, "5.0.0"), rt.Google, "5.0.0"), "altered")
		}, "was altered"},
		"altered beside runshim, which is locked": {func(t *testing.T, r *rt.Repo) {
			slot := r.Slot(rt.Google, "5.0.0")
			rt.Upstream(t, slot, rt.Google, "5.0.0")
			rt.Write(t, thin(t, slot), "altered")
			r.Lock(rt.Google, "5.0.0", rt.Hash(t, slot))
		}, "the checksum of"},
		"altered beside runshim, which is locked with upstream unpacked over it": {func(t *testing.T, r *rt.Repo) {
			slot := r.Slot(rt.Google, "5.0.0")
			rt.Upstream(t, slot, rt.Google, "5.0.0")
			rt.Write(t, thin(t, slot), "altered")
			r.Init(rt.Google, "5.0.0")
		}, "the checksum of"},
		"runshim alone": {func(t *testing.T, r *rt.Repo) {
			rt.Runshim(t, filepath.Join(r.Slot(rt.Google, "5.0.0"), "terraform-provider-google"), "")
			r.Lock(rt.Google, "5.0.0", rt.Hash(t, r.Slot(rt.Google, "5.0.0")))
		}, "holds runshim but no upstream"},
		"two versions": {func(_ *testing.T, r *rt.Repo) { r.Init(rt.Google, "5.0.0"); r.Init(rt.Tofu, "7.0.0") }, "pins both"},
		"variable names nothing": {func(t *testing.T, r *rt.Repo) {
			r.Init(rt.Google, "5.0.0")
			t.Setenv("RUNSHIM_UPSTREAM", "absent")
		}, "does not exist"},
		"variable names a directory": {func(t *testing.T, _ *rt.Repo) { t.Setenv("RUNSHIM_UPSTREAM", ".") }, "is a directory"},
		"variable names runshim": {func(t *testing.T, _ *rt.Repo) {
			t.Setenv("RUNSHIM_UPSTREAM", rt.Runshim(t, "renamed", "older"))
		}, "is runshim itself"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rt.New(t)
			c.arrange(t, r)
			_, err := Upstream(".", asGoogle)
			rt.Fails(t, err, c.want, r.Dir, "init`", "RUNSHIM_UPSTREAM")
		})
	}
}

// BenchmarkUpstreamBeside is the cost at each start of an installed runshim.
func BenchmarkUpstreamBeside(b *testing.B) {
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	dir := filepath.Join(b.TempDir(), "upstream")
	if err := errors.Join(os.Mkdir(dir, 0o755), os.Symlink(self, filepath.Join(dir, "terraform-provider-google_v1"))); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Upstream(".", filepath.Join(dir, "..", "terraform-provider-google")); err != nil {
			b.Fatal(err)
		}
	}
}
