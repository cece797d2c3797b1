package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	rt "runshim/internal/repotest"
)

// module writes a small program with runshim's own version package, so that
// the real build settings are tried without compiling runshim's dependencies.
func module(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range map[string]string{
		"go.mod":                      "module runshim\ngo 1.26\n",
		"LICENSE":                     "licence",
		"internal/version/version.go": rt.Read(t, "../version/version.go"),
		"main.go":                     "package main\nimport \"runshim/internal/version\"\nfunc main() { print(version.String()) }\n",
	} {
		rt.Write(t, filepath.Join(root, name), content)
	}
	return root
}

func TestReleaseIsReproducible(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	rt.Must(t, release(module(t), first, "1.2.3", []string{rt.Platform}))
	t.Setenv("GOFLAGS", "-tags=mine")
	t.Setenv("GOAMD64", "v3")
	rt.Write(t, filepath.Join(second, "runshim_0.1_linux_amd64.tar.gz"), "an earlier release")
	rt.Must(t, release(module(t), second, "1.2.3", []string{rt.Platform}))
	if diff := cmp.Diff(rt.Tree(t, first), rt.Tree(t, second)); diff != "" {
		t.Errorf("(-first +second):\n%s", diff)
	}

	name := "runshim_1.2.3_" + rt.Platform + ".tar.gz"
	archive := rt.Read(t, filepath.Join(first, name))
	rt.Contains(t, rt.Read(t, filepath.Join(first, "SHA256SUMS")), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(archive)), name))
	if got, err := exec.Command(unpack(t, archive, "runshim")).CombinedOutput(); err != nil || string(got) != "1.2.3" {
		t.Errorf("the program printed %q, %v", got, err)
	}
}

func unpack(t *testing.T, archive, name string) string {
	t.Helper()
	plain, err := gzip.NewReader(strings.NewReader(archive))
	rt.Must(t, err)
	members := tar.NewReader(plain)
	for {
		header, err := members.Next()
		rt.Must(t, err)
		if !header.ModTime.Equal(epoch) {
			t.Errorf("%s is dated %s", header.Name, header.ModTime)
		}
		if header.Name == name {
			content, err := io.ReadAll(members)
			rt.Must(t, err)
			path := filepath.Join(t.TempDir(), name)
			rt.Must(t, os.WriteFile(path, content, header.FileInfo().Mode()))
			return path
		}
	}
}

func TestZipped(t *testing.T) {
	archive, err := zipped([]member{{"runshim.exe", 0o755, []byte("program")}})
	rt.Must(t, err)
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	rt.Must(t, err)
	content, err := fs.ReadFile(reader, "runshim.exe")
	if err != nil || string(content) != "program" || !reader.File[0].Modified.Equal(epoch) {
		t.Errorf("got %q dated %s, %v", content, reader.File[0].Modified, err)
	}
}

func TestAVersionMustFitAFileName(t *testing.T) {
	rt.Fails(t, release(module(t), t.TempDir(), "release/1 beta", nil), "set VERSION")
}
