package cli

import (
	"os/exec"
	"strings"
	"testing"

	"runshim/internal/hclfile"
	rt "runshim/internal/repotest"
)

func TestAdoptNamesLastWhatItCannotProtect(t *testing.T) {
	installed(t)
	writeAll(t, textByName{"main.tf": aService, "provider.tf.json": `{"provider": {"google": {}}}`})
	before := rt.Tree(t, ".")
	_, stderr := invoke(t, 0, "adopt")
	rt.Contains(t, stderr, "adopt does not edit JSON")
	if !strings.HasSuffix(stderr, "`runshim check --strict` fails there:\n  .\n") {
		t.Error(stderr)
	}
	wantTree(t, before)
}

func TestAdoptSaysWhenGitIgnoresTheFileOfTheBlock(t *testing.T) {
	installed(t)
	rt.Must(t, exec.Command("git", "init", "-q").Run())
	writeAll(t, textByName{"main.tf": aService, "provider.tf": plainGoogle, ".gitignore": "provider.tf\n"})
	stdout, stderr := invoke(t, 0, "adopt", "-auto-approve")
	rt.Contains(t, stderr, "git ignores provider.tf")
	rt.Contains(t, stdout, `share { fields = ["image", "traffic"] }`)
	_, stderr = invoke(t, 1, "check", "--strict")
	rt.Contains(t, stderr, "git ignores provider.tf")
}

func TestAFilePastALimitIsRefusedByName(t *testing.T) {
	for name, text := range map[string]string{
		"deep.tf":      "locals {\na = " + strings.Repeat("[", 100_000),
		"deep.tf.json": strings.Repeat("[", 100_000),
		"large.tf":     strings.Repeat(" ", hclfile.MaxSize+1),
	} {
		installed(t)
		writeAll(t, textByName{"main.tf": emptyBlock + aService, name: text})
		for _, command := range []string{"check", "adopt"} {
			_, stderr := invoke(t, 1, command)
			if rt.Contains(t, stderr, name); !strings.Contains(stderr, "1000 levels") && !strings.Contains(stderr, "16 MiB") {
				t.Errorf("%s of %s: %s", command, name, stderr)
			}
		}
	}
}
