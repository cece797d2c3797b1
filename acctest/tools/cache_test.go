package tools

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
)

// countingSource unpacks a package that holds one file.
type countingSource struct {
	file    string
	fetches atomic.Int32
}

func (*countingSource) String() string { return "the test" }

func (s *countingSource) fetch(_ context.Context, _ Tool, dir string) error {
	s.fetches.Add(1)
	path := filepath.Join(dir, s.file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte("program"), 0o600)
}

func TestCachesSharingADirectoryFetchOnce(t *testing.T) {
	dir, source := t.TempDir(), &countingSource{file: Executable("bin/tofu")}
	var progress strings.Builder
	var group errgroup.Group
	for range 8 {
		group.Go(func() error {
			path, err := (&Cache{dir, source, &progress}).Path(t.Context(), OpenTofu111)
			if err == nil {
				_, err = os.Stat(path)
			}
			return err
		})
	}
	check(t, group.Wait())
	if n := source.fetches.Load(); n != 1 {
		t.Errorf("fetched %d times", n)
	}
	if want := "Fetching opentofu 1.11.5 from the test ...\n"; progress.String() != want {
		t.Errorf("progress was %q, want %q", &progress, want)
	}
}

func TestAPackageWithoutTheToolIsAnError(t *testing.T) {
	wantFailure(t, &Cache{t.TempDir(), &countingSource{file: "README"}, io.Discard}, Terraform15, "no terraform executable")
}

func TestAMirrorPublishesOneFileFourTimes(t *testing.T) {
	cache := &Cache{t.TempDir(), &countingSource{file: "bin/terraform-provider-google_v3.0.0_x4"}, io.Discard}
	mirror, err := cache.Mirror(t.Context(), "3.0.0")
	check(t, err)
	path, err := cache.Path(t.Context(), Upstream("3.0.0"))
	check(t, err)
	original, err := os.Stat(path)
	check(t, err)
	for _, registry := range []string{TerraformRegistry, OpenTofuRegistry} {
		for _, provider := range []string{"google", "google-beta"} {
			published, err := os.Stat(mirror.Binary(registry, provider))
			check(t, err)
			if !os.SameFile(original, published) {
				t.Errorf("%s under %s is a copy", provider, registry)
			}
		}
	}
}

func TestOpenWithoutMicromambaUsesTheMakers(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(DirVariable, dir)
	t.Setenv("PATH", dir)
	cache, err := Open(io.Discard)
	check(t, err)
	if _, ok := cache.source.(makers); !ok || cache.dir != dir {
		t.Errorf("got a cache in %s that fetches from %s", cache.dir, cache.source)
	}
}
