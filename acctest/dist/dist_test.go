package dist

import (
	"archive/zip"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"runshim/internal/locate"
	"runshim/internal/release"
	rt "runshim/internal/repotest"
)

// checkout has the real release files around a small program, for this platform
// and Windows only: compiling runshim for every platform takes minutes.
func checkout(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	targets := regexp.MustCompile(`targets: .*`)
	for name, content := range map[string]string{
		"GNUmakefile":                 rt.Read(t, "../../GNUmakefile"),
		".goreleaser.yaml":            targets.ReplaceAllString(rt.Read(t, "../../.goreleaser.yaml"), "targets: ["+rt.Platform+", windows_amd64]"),
		"internal/version/version.go": rt.Read(t, "../../internal/version/version.go"),
		"LICENSE":                     "licence",
		"README.md":                   "which GoReleaser would pack by default",
		"go.mod":                      "module runshim\ngo 1.26\n",
		"main.go":                     "package main\nimport \"runshim/internal/version\"\nfunc main() { print(version.String()) }\n",
	} {
		rt.Write(t, filepath.Join(root, name), content)
	}
	return root
}

func run(dir string, args ...string) (string, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func must(t *testing.T, dir string, args ...string) string {
	t.Helper()
	output, err := run(dir, args...)
	if err != nil {
		t.Fatalf("%s: %v\n%s", args, err, output)
	}
	return output
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestDist(t *testing.T) {
	root := checkout(t)
	must(t, root, "make", "dist", "build", "VERSION=v1.2.3")
	dist := filepath.Join(root, "dist")
	unix, windows := "runshim_1.2.3_"+rt.Platform+".tar.gz", "runshim_1.2.3_windows_amd64.zip"

	t.Run("names and contents", func(t *testing.T) {
		names, err := fs.Glob(os.DirFS(dist), "*")
		rt.Must(t, err)
		equal(t, "the files", []string{"SHA256SUMS", unix, windows}, names)

		unpacked := t.TempDir()
		must(t, unpacked, "tar", "xzf", filepath.Join(dist, unix))
		equal(t, unix, []string{"LICENSE", "runshim"}, strings.Fields(must(t, unpacked, "ls", "-A")))
		equal(t, "the version", "1.2.3", must(t, unpacked, "./runshim"))

		members, err := zip.OpenReader(filepath.Join(dist, windows))
		rt.Must(t, err)
		defer func() { _ = members.Close() }()
		names, err = fs.Glob(members, "*")
		rt.Must(t, err)
		equal(t, windows, []string{"LICENSE", "runshim.exe"}, names)
	})

	t.Run("lock can read it, and finds what make build gives", func(t *testing.T) {
		r, err := release.Open(dist)
		rt.Must(t, err)
		_, err = r.Program("windows_amd64")
		rt.Must(t, err)
		program, err := r.Program(locate.ThisPlatform)
		rt.Must(t, err)
		if string(program) != rt.Read(t, filepath.Join(root, "bin", "runshim")) {
			t.Error("the two programs differ")
		}
	})

	t.Run("someone else gets the same bytes", func(t *testing.T) {
		other := checkout(t)
		rt.Write(t, filepath.Join(other, "dist", "runshim_0.1_linux_amd64.tar.gz"), "an earlier release")
		must(t, other, "env", "GOFLAGS=-tags=mine", "GOAMD64=v3", "TZ=Asia/Tokyo", "sh", "-c", "umask 077 && chmod 600 LICENSE && make dist VERSION=1.2.3")
		first, second := rt.Tree(t, dist), rt.Tree(t, filepath.Join(other, "dist"))
		equal(t, "the files", slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(second)))
		equal(t, "SHA256SUMS", rt.Read(t, filepath.Join(dist, "SHA256SUMS")), rt.Read(t, filepath.Join(other, "dist", "SHA256SUMS")))
	})
}

func TestAVersionMustFitAFileName(t *testing.T) {
	for _, version := range []string{"release/1", "1 beta", "-1", "v", `1"; echo "`} {
		output, err := run(checkout(t), "make", "dist", "VERSION="+version)
		if err == nil {
			t.Errorf("%q was taken", version)
		}
		rt.Contains(t, output, "set VERSION")
	}
}
