// Package repotest lays out, for unit tests, what init leaves in a root
// module, with small files in place of real providers.
package repotest

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"
)

// Addresses of providers.
const (
	Google   = "registry.terraform.io/hashicorp/google"
	Beta     = "registry.terraform.io/hashicorp/google-beta"
	Tofu     = "registry.opentofu.org/hashicorp/google"
	Mirrored = "runshim.local/runshim/google"
)

// Platform is the name of this machine's package directories.
const Platform = runtime.GOOS + "_" + runtime.GOARCH

// Repo is a root module.
type Repo struct {
	Dir     string
	DataDir string
	Home    string

	t *testing.T
}

// New makes an empty root module, with a space in its path, the working
// directory, and hides the user's own settings.
func New(t *testing.T) *Repo {
	t.Helper()
	_, err := program() // while the Go build cache can still be found
	Must(t, err)
	root, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	r := &Repo{Dir: filepath.Join(root, "my [repo]"), Home: filepath.Join(root, "home"), t: t}
	r.DataDir = filepath.Join(r.Dir, ".terraform")
	Must(t, os.Mkdir(r.Dir, 0o755))
	t.Chdir(r.Dir)
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "TF_") || strings.HasPrefix(name, "RUNSHIM_") || name == "TERRAFORM_CONFIG" || strings.HasPrefix(name, "XDG_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", r.Home)
	return r
}

// At returns a root module that a real init has set up in dir.
func At(t *testing.T, dir string) *Repo {
	return &Repo{Dir: dir, DataDir: filepath.Join(dir, ".terraform"), t: t}
}

// LockPath is the lock file's path.
func (r *Repo) LockPath() string { return filepath.Join(r.Dir, ".terraform.lock.hcl") }

// Slot is where init puts a provider's package.
func (r *Repo) Slot(address, version string) string {
	return filepath.Join(r.DataDir, "providers", address, version, Platform)
}

// Init puts a provider in its slot and locks it, and returns its executable.
func (r *Repo) Init(address, version string) string {
	executable := Upstream(r.t, r.Slot(address, version), address, version)
	r.Lock(address, version, Hash(r.t, r.Slot(address, version)))
	return executable
}

// InitFromCache is Init with the slot a link to a directory that it returns.
func (r *Repo) InitFromCache(address, version string) string {
	cached := filepath.Join(r.t.TempDir(), "cached")
	Upstream(r.t, cached, address, version)
	Must(r.t, os.MkdirAll(filepath.Dir(r.Slot(address, version)), 0o755))
	Must(r.t, os.Symlink(cached, r.Slot(address, version)))
	r.Lock(address, version, Hash(r.t, cached))
	return cached
}

// Lock appends a provider block to the lock file.
func (r *Repo) Lock(address, version, hash string) {
	before, _ := os.ReadFile(r.LockPath())
	Write(r.t, r.LockPath(), fmt.Sprintf("%s# A comment.\nprovider %q {\n  version = %q\n  hashes = [\n    %q,\n    \"zh:00\",\n  ]\n}\n", before, address, version, hash))
}

// InstallBundle makes the slot a bundle of the program at binary and a copy of
// upstream, and locks its hash.
func (r *Repo) InstallBundle(address, version, binary string) {
	slot, built := r.Slot(address, version), filepath.Join(r.DataDir, "built")
	Must(r.t, os.CopyFS(filepath.Join(built, "upstream"), os.DirFS(slot)))
	executable := filepath.Join(built, "terraform-provider-"+filepath.Base(address))
	// cp writes it, since a file open for writing in this process cannot be run.
	Must(r.t, exec.Command("cp", binary, executable).Run())
	upstream := strconv.Quote(Hash(r.t, slot)) + ",\n"
	Write(r.t, r.LockPath(), strings.Replace(Read(r.t, r.LockPath()), upstream, fmt.Sprintf("%s    %q,\n", upstream, Hash(r.t, built)), 1))
	Must(r.t, os.RemoveAll(slot))
	Must(r.t, os.Rename(built, slot))
}

// Upstream writes a package in dir and returns its executable.
func Upstream(t *testing.T, dir, address, version string) string {
	t.Helper()
	executable := filepath.Join(dir, "terraform-provider-"+filepath.Base(address)+"_v"+version+"_x5")
	Write(t, filepath.Join(dir, "LICENSE.txt"), "licence")
	Write(t, executable, address+version)
	Must(t, os.Chmod(executable, 0o755))
	return executable
}

// Runshim writes at path a program that passes for runshim. Each build name gives other bytes.
func Runshim(t *testing.T, path, build string) string {
	t.Helper()
	binary, err := program()
	Must(t, err)
	Write(t, path, string(binary)+build)
	Must(t, os.Chmod(path, 0o755))
	return path
}

var program = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "repotest")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, content := range map[string]string{"go.mod": "module runshim\n", "main.go": "package main\nfunc main() {}\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return nil, err
		}
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", "program")
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	return os.ReadFile(filepath.Join(dir, "program"))
})

// Hash returns a package's h1: hash.
func Hash(t *testing.T, dir string) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(dir)
	Must(t, err)
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	Must(t, err)
	return hash
}

// Tree describes everything under dir, following no link: kinds, modes and contents.
func Tree(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	Must(t, filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		content, _ := os.Readlink(path)
		if info.Mode().IsRegular() {
			content = fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(Read(t, path))))
		}
		tree[strings.TrimPrefix(path, dir)] = info.Mode().String() + " " + content
		return nil
	}))
	return tree
}

// Write writes a file, making its directory.
func Write(t *testing.T, path, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Must(t, os.WriteFile(path, []byte(content), 0o644))
}

// Read returns a file's content.
func Read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	return string(content)
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless text holds every part.
func Contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

// Fails ends the test unless there is an error, and requires it to hold every part.
func Fails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want one with %q", parts)
	}
	Contains(t, err.Error(), parts...)
}
