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

func TestInstallWarnsOfListsThatNothingGuards(t *testing.T) {
	rt.New(t).Init(rt.Google, pinned)
	rt.Write(t, "main.tf", `locals { annotations = { "runshim/share" = "image" } }`)
	_, stderr := invoke(t, 0, "install")
	rt.Contains(t, stderr, "a run without runshim would not honour the lists", "`runshim adopt`")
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
