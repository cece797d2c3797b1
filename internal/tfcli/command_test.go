package tfcli

import (
	"os"
	"path/filepath"
	"testing"

	rt "runshim/internal/repotest"
)

func TestBinaryPassesOverTheWrapperOfASetupAction(t *testing.T) {
	r := rt.New(t)
	for _, name := range []string{"action/terraform", "action/terraform-bin", "action/tofu", "action/tofu-bin", "plain/terraform", "bare/tofu-bin"} {
		rt.Write(t, name, "#!/bin/sh\n")
		rt.Must(t, os.Chmod(name, 0o755))
	}
	rt.Must(t, os.Symlink("action/terraform", "terraform"))
	for _, c := range []struct{ path, program, want string }{
		{"action", "terraform", "action/terraform-bin"},
		{"action", "tofu", "action/tofu-bin"},
		{"plain", "action/tofu", "action/tofu-bin"},
		{".", "terraform", "action/terraform-bin"},
		{"plain", "terraform", "plain/terraform"},
		{"bare", "tofu", "bare/tofu-bin"},
	} {
		t.Setenv("PATH", filepath.Join(r.Dir, c.path)+":"+filepath.Join(r.Dir, "action"))
		if c.path == "bare" {
			t.Setenv("PATH", filepath.Join(r.Dir, c.path))
		}
		if got, err := (Command{Program: c.program}).Binary("."); got != filepath.Join(r.Dir, c.want) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
