package diskcache

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	rt "runshim/internal/repotest"
)

// A subject is a file whose checksum is its content.
type subject struct {
	t     *testing.T
	path  string
	reads int
}

func newSubject(t *testing.T) *subject {
	t.Setenv("RUNSHIM_CACHE_DIR", t.TempDir())
	s := &subject{t: t, path: filepath.Join(t.TempDir(), "provider")}
	rt.Write(t, s.path, "one")
	return s
}

func (s *subject) stamp() stamp {
	stamp, err := stampOf(s.path)
	rt.Must(s.t, err)
	return stamp
}

// ask wants a checksum at some time after the file's last change.
func (s *subject) ask(after time.Duration, want string, wantReads int) {
	s.t.Helper()
	got, err := checksumAt(time.Unix(0, s.stamp().changed).Add(after), "content", []string{s.path}, func() (string, error) {
		s.reads++
		return rt.Read(s.t, s.path), nil
	})
	if got != want || s.reads != wantReads || err != nil {
		s.t.Errorf("got %q after %d reads, %v; want %q after %d", got, s.reads, err, want, wantReads)
	}
}

// alter writes content in a later tick, and puts the modification time back.
func (s *subject) alter(content string) {
	for before := s.stamp(); s.stamp().changed == before.changed; time.Sleep(time.Millisecond) {
		rt.Write(s.t, s.path, content)
		rt.Must(s.t, os.Chtimes(s.path, time.Time{}, time.Unix(0, before.modified)))
	}
}

func TestAChecksumIsRememberedUntilTheFileChanges(t *testing.T) {
	s := newSubject(t)
	s.ask(time.Minute, "one", 1)
	s.ask(time.Minute, "one", 1)
	s.alter("two")
	s.ask(time.Minute, "two", 2)
	s.ask(time.Minute, "two", 2)
}

func TestAFileThatHasJustChangedIsReadEveryTime(t *testing.T) {
	s := newSubject(t)
	s.ask(-time.Hour, "one", 1)
	s.ask(time.Millisecond, "one", 2)
	s.ask(time.Minute, "one", 3)
}

func TestWholeSecondsTakeLongerToSettle(t *testing.T) {
	changed := time.Unix(1_700_000_000, 0)
	coarse, fine := stamp{changed: changed.UnixNano()}, stamp{changed: changed.UnixNano() + 1}
	if later := changed.Add(2 * time.Second); coarse.settledAt(later) || !fine.settledAt(later) {
		t.Error("after two seconds, only the fine stamp should have settled")
	}
	if !coarse.settledAt(changed.Add(time.Minute)) || (stamp{}).settledAt(changed) {
		t.Error("a coarse stamp should settle in the end, and one with no change time never")
	}
}

func TestNothingIsRememberedOfAFailedOrDisturbedRead(t *testing.T) {
	for name, read := range map[string]struct {
		alters bool
		err    error
	}{
		"failed":    {err: errors.New("failed")},
		"disturbed": {alters: true},
	} {
		s := newSubject(t)
		_, _ = checksumAt(time.Now().Add(time.Hour), "content", []string{s.path}, func() (string, error) {
			if read.alters {
				s.alter("two")
			}
			return "a wrong sum", read.err
		})
		if entries, _ := os.ReadDir(os.Getenv("RUNSHIM_CACHE_DIR")); len(entries) > 0 {
			t.Errorf("%s: the cache holds %v", name, entries)
		}
	}
}

func TestAnUnusableCacheCostsOnlyTime(t *testing.T) {
	s := newSubject(t)
	t.Setenv("RUNSHIM_CACHE_DIR", s.path)
	s.ask(time.Minute, "one", 1)
	s.ask(time.Minute, "one", 2)
}
