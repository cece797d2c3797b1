//go:build unix

package cli

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	rt "runshim/internal/repotest"
)

// A secrets manager may offer a variable file as a named pipe, which can be read only once.
func TestANamedPipeIsNotSearchedForLists(t *testing.T) {
	for _, name := range []string{"secrets.auto.tfvars", "terraform.tfstate"} {
		for _, command := range []string{"install", "check", "uninstall"} {
			installed(t)
			rt.Write(t, "main.tf", emptyBlock+aService)
			rt.Must(t, syscall.Mkfifo(name, 0o600))
			done := make(chan int, 1)
			go func() { done <- execute([]string{command}, io.Discard, io.Discard) }()
			select {
			case status := <-done:
				if status != 0 {
					t.Errorf("%s beside %s: exit status %d", command, name, status)
				}
			case <-time.After(20 * time.Second):
				t.Fatalf("%s waits for %s", command, name)
			}
		}
	}
}

func TestModulesAreFetchedOutsideTheRootModuleWhenTMPDIRIsRelative(t *testing.T) {
	r := rt.New(t)
	const get = `#!/bin/sh
mkdir -p "$TF_DATA_DIR/modules/a" && cd "$TF_DATA_DIR/modules" || exit 1
echo 'resource "aws_instance" "a" {}' > a/main.tf
echo "{\"Modules\": [{\"Key\": \"a\", \"Dir\": \"$PWD/a\"}]}" > modules.json
`
	terraform := filepath.Join(r.Home, "terraform")
	rt.Write(t, terraform, get)
	rt.Must(t, os.Chmod(terraform, 0o755))
	t.Setenv("PATH", r.Home+":"+os.Getenv("PATH"))
	rt.Write(t, "app/main.tf", calls("example/app/aws"))
	rt.Must(t, os.Mkdir("tmp", 0o755))
	t.Setenv("TMPDIR", "tmp")
	before := rt.Tree(t, ".")
	stdout, _ := invoke(t, 0, "-chdir=app", "check")
	rt.Contains(t, stdout, "It uses neither google nor google-beta")
	wantTree(t, before)
}
