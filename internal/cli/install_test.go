package cli

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl"

	rt "runshim/internal/repotest"
)

func TestInstallAndUninstallSpeakOfTheGuard(t *testing.T) {
	rt.New(t).Init(rt.Google, pinned)
	rt.Write(t, ".runshim.hcl", `ignore { fields = ["image"] }`)
	_, stderr := invoke(t, 0, "install")
	rt.Contains(t, stderr, "`runshim adopt`")

	installed(t)
	if _, stderr = invoke(t, 0, "uninstall"); strings.Contains(stderr, "guard") {
		t.Errorf("there is no guard, yet: %s", stderr)
	}

	installed(t)
	rt.Write(t, "main.tf", `provider "google" {}`)
	rt.Write(t, ".runshim.hcl", `ignore { fields = ["image"] }`)
	invoke(t, 0, "require")
	_, stderr = invoke(t, 0, "uninstall")
	rt.Contains(t, stderr, "the guard in runshim_override.tf now stops every plan", "`runshim require --remove`")
	if _, stderr = invoke(t, 0, "install"); stderr != "" {
		t.Errorf("there is a guard, yet: %s", stderr)
	}
}

func TestAMirrorsNameStaysTextInWhatIsPrinted(t *testing.T) {
	r := rt.New(t)
	r.Init(rt.Google, pinned)
	dir := filepath.Join(r.Home, "dir $HOME `id` it's \"${a %{b} \\")
	guide, _ := invoke(t, 0, "mirror", dir)
	var config struct{ Path string }
	rt.Must(t, hcl.Decode(&config, regexp.MustCompile(`path +=.*`).FindString(guide)))
	if config.Path != dir {
		t.Errorf("the CLI configuration names %q", config.Path)
	}

	rt.Write(t, filepath.Join(dir, rt.Mirrored, pinned, rt.Platform, "another build"), "")
	stdout, _ := invoke(t, 0, "mirror", "--force", dir)
	_, command, _ := strings.Cut(regexp.MustCompile(`providers lock .*`).FindString(stdout), "lock ")
	words, err := exec.Command("/bin/sh", "-c", `printf '%s\n' `+command).Output()
	if want := "-fs-mirror=" + dir + "\n" + rt.Mirrored + "\n"; string(words) != want || err != nil {
		t.Errorf("a shell reads %q, %v", words, err)
	}
}
