package upstream

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

const call = "GetSchema"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// binaryWith writes a file that stands for a provider.
func binaryWith(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "provider")
	must(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

func storedCache(t testing.TB) (cache *Cache, entry string) {
	t.Helper()
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	cache = OpenCache(binaryWith(t, "version 1"))
	must(t, cache.Store(call, []byte("schema")))
	found, err := cache.entry(call)
	must(t, err)
	return cache, string(found)
}

func TestCacheIsKeyedByContent(t *testing.T) {
	cache, _ := storedCache(t)
	if reply, ok := OpenCache(binaryWith(t, "version 1")).Load(call); !ok || string(reply) != "schema" {
		t.Errorf("a copy of the binary: got %q, %v", reply, ok)
	}
	if _, ok := cache.Load("Other"); ok {
		t.Error("another call hits")
	}
	must(t, os.WriteFile(cache.binary, []byte("version 2"), 0o755))
	must(t, os.Chtimes(cache.binary, time.Time{}, cache.launched.ModTime()))
	if _, ok := OpenCache(cache.binary).Load(call); ok {
		t.Error("another binary of the same path, size and time hits")
	}
}

// The name and the bytes are those that the first release wrote.
func TestCacheReadsFormatV1(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RUNSHIM_CACHE_DIR", dir)
	must(t, os.Mkdir(filepath.Join(dir, "schemas"), 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "schemas", "v1-2944b0226ce05877-9.GetSchema"), []byte("U^\x89\xa3s\x9ed:schema"), 0o600))
	cache := OpenCache(binaryWith(t, "version 1"))
	cache.RememberKey()
	if reply, ok := cache.Load(call); !ok || string(reply) != "schema" {
		t.Errorf("got %q, %v", reply, ok)
	}
}

func TestCacheRefusesWhatItCannotVouchFor(t *testing.T) {
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	if OpenCache(binaryWith(t, "#!/bin/sh")).Store(call, nil) == nil {
		t.Error("a script's schema is stored")
	}
	cache := OpenCache(binaryWith(t, "version 1"))
	must(t, os.Rename(binaryWith(t, "version 2"), cache.binary))
	if cache.Store(call, nil) == nil {
		t.Error("a schema is stored under the binary that replaced its own")
	}
}

func TestCacheThatCannotBeWrittenMisses(t *testing.T) {
	t.Setenv("RUNSHIM_CACHE_DIR", binaryWith(t, "a file, not a folder"))
	cache := OpenCache(binaryWith(t, "version 1"))
	if _, ok := cache.Load(call); cache.Store(call, []byte("schema")) == nil || ok {
		t.Error("want an error and a miss")
	}
}

func TestCacheReadersNeverSeeHalfAnEntry(t *testing.T) {
	cache, entry := storedCache(t)
	reply := bytes.Repeat([]byte("schema"), 100_000)
	must(t, cache.Store(call, reply))
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 10 {
				err := cache.Store(call, reply)
				if got, ok := cache.Load(call); err != nil || !ok || !bytes.Equal(got, reply) {
					t.Errorf("got %d bytes, %v, %v", len(got), ok, err)
				}
			}
		})
	}
	wg.Wait()
	if files, _ := os.ReadDir(filepath.Dir(entry)); len(files) != 1 {
		t.Errorf("the cache holds %v", files)
	}
}

func TestCachePrunesOnlyItsOwnOldEntries(t *testing.T) {
	cache, entry := storedCache(t)
	foreign := filepath.Join(filepath.Dir(entry), "notes")
	must(t, os.WriteFile(foreign, nil, 0o644))
	for _, path := range []string{entry, foreign} {
		must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-91*24*time.Hour)))
	}
	must(t, cache.Store("Other", nil))
	if _, err := os.Stat(entry); !errors.Is(err, os.ErrNotExist) {
		t.Error("the old entry stays")
	}
	_, err := os.Stat(foreign)
	must(t, err)
}

// FuzzCache overwrites part of an entry, or cuts it: it then misses.
func FuzzCache(f *testing.F) {
	f.Add(uint8(0), []byte{}, true)
	f.Add(uint8(3), []byte{0xff}, false)
	f.Add(uint8(10), []byte("x"), false)
	f.Add(uint8(9), []byte{}, true)
	f.Add(uint8(14), []byte("more"), false)
	f.Fuzz(func(t *testing.T, offset uint8, patch []byte, cut bool) {
		cache, entry := storedCache(t)
		good, err := os.ReadFile(entry)
		must(t, err)
		start := min(int(offset), len(good))
		damaged := append(bytes.Clone(good[:start]), patch...)
		if !cut && len(damaged) < len(good) {
			damaged = append(damaged, good[len(damaged):]...)
		}
		must(t, os.WriteFile(entry, damaged, 0o600))
		if reply, ok := cache.Load(call); ok != bytes.Equal(damaged, good) || ok && string(reply) != "schema" {
			t.Fatalf("%q reads as %q, %v", damaged, reply, ok)
		}
	})
}
