package diskcache

import (
	"crypto/sha256"
	"os"
	"strconv"
	"sync"
	"testing"
)

func digests(from, to int) []Digest {
	var all []Digest
	for i := from; i < to; i++ {
		all = append(all, sha256.Sum256([]byte(strconv.Itoa(i))))
	}
	return all
}

// reopened returns the set as another process would see it.
func reopened(t *testing.T) *Set {
	t.Helper()
	set, err := OpenSet("test", "set")
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func add(t *testing.T, set *Set, added []Digest) {
	t.Helper()
	if err := set.Add(added); err != nil {
		t.Error(err)
	}
}

func TestASetKeepsWhatWritersAddAtOnce(t *testing.T) {
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	var writers sync.WaitGroup
	for i := range 10 {
		set := reopened(t)
		writers.Go(func() { add(t, set, digests(i*10, i*10+10)) })
	}
	writers.Wait()
	set := reopened(t)
	for i, d := range digests(0, 110) {
		if set.Has(d) != (i < 100) {
			t.Errorf("digest %d: got %v", i, set.Has(d))
		}
	}
}

func TestASetDropsItsOldestDigests(t *testing.T) {
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	all := digests(0, 60_000)
	for _, added := range [][]Digest{all[:10_000], all[10_000:20_000], all[20_000:]} {
		set := reopened(t)
		add(t, set, added)
		if info, err := os.Stat(set.path); err != nil || info.Size() > largestSet {
			t.Fatalf("the file is missing or too large: %v, %v", info, err)
		}
		if !set.Has(added[len(added)-1]) {
			t.Error("the newest digest is gone")
		}
	}
	if reopened(t).Has(all[0]) {
		t.Error("the oldest digest is still there")
	}
}

func TestADamagedLineCostsOnlyItself(t *testing.T) {
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	all, set := digests(0, 3), reopened(t)
	add(t, set, all[:2])
	if err := os.Truncate(set.path, 100); err != nil {
		t.Fatal(err)
	}
	add(t, set, all[2:])
	if !set.Has(all[0]) || set.Has(all[1]) || !set.Has(all[2]) {
		t.Errorf("got %v, %v, %v", set.Has(all[0]), set.Has(all[1]), set.Has(all[2]))
	}
}
