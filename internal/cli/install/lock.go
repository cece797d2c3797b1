package install

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// The outcomes of Lock and Unlock.
const (
	Locked        Outcome = "hashes added"
	AlreadyLocked Outcome = "already has these hashes"
	Unlocked      Outcome = "hashes removed"
	NotLocked     Outcome = "has no hashes that `runshim lock` has marked"
	NoHashes      Outcome = "left alone: its entry lists no hashes, and so permits every package"
)

// releaseNote matches the comment that marks a hash as added by Lock.
var releaseNote = regexp.MustCompile(`^runshim \S+ [a-z0-9]+_[a-z0-9]+$`)

func isReleaseNote(note string) bool { return releaseNote.MatchString(note) }

// ReleaseHashes are the hashes of one release's thin packages, each with its comment.
type ReleaseHashes map[locate.Provider]map[lockfile.Hash]string

// Add takes in the release's program for one platform.
func (r ReleaseHashes) Add(version string, platform locate.Platform, program []byte) error {
	for _, provider := range locate.Providers() {
		hash, err := thin(provider, platform, program).hash()
		if err != nil {
			return err
		}
		if r[provider] == nil {
			r[provider] = map[lockfile.Hash]string{}
		}
		r[provider][hash] = fmt.Sprintf("runshim %s %s", version, platform)
	}
	return nil
}

// Lock makes the lock file permit a release, in place of one that was locked
// before. It needs no init.
func (in Installer) Lock(release ReleaseHashes) ([]Result, error) {
	return in.relock(release, Locked, AlreadyLocked)
}

// Unlock removes what Lock has added.
func (in Installer) Unlock() ([]Result, error) { return in.relock(nil, Unlocked, NotLocked) }

func (in Installer) relock(release ReleaseHashes, ifChanged, ifNot Outcome) ([]Result, error) {
	if err := in.Repo.RequirePins(); err != nil {
		return nil, err
	}
	return resultsOf(in.Repo.Pins, func(pin locate.Pin) (Outcome, error) {
		if len(pin.Hashes) == 0 {
			return NoHashes, nil
		}
		changed, err := in.lockEntry(pin).edit(func(f lockfile.File) (lockfile.File, error) {
			return withRelease(f, pin, release[pin.Package.Provider])
		})
		if changed {
			return ifChanged, err
		}
		return ifNot, err
	})
}

// withRelease returns the file in which the marked hashes are those of notes.
// The hash of the runshim that is installed here only loses its mark, so that
// plans keep working; Install or Uninstall withdraws it later.
func withRelease(f lockfile.File, pin locate.Pin, notes map[lockfile.Hash]string) (_ lockfile.File, err error) {
	for _, hash := range slices.Sorted(maps.Keys(notes)) {
		if f, err = f.With(pin.Address, hash); err != nil {
			return f, err
		}
		if note := f.Note(pin.Address, hash); note != "" && !isReleaseNote(note) {
			continue // the user's own comment
		}
		if f, err = f.WithNote(pin.Address, hash, notes[hash]); err != nil {
			return f, err
		}
	}
	var installed lockfile.Hash
	if pin.Package.IsRunshim() {
		installed, _ = pin.Package.Hash()
	}
	entry, _ := f.Entry(pin.Address)
	for _, hash := range entry.Hashes {
		if notes[hash] != "" || !isReleaseNote(f.Note(pin.Address, hash)) {
			continue
		}
		if f, err = f.WithNote(pin.Address, hash, ""); err == nil && hash != installed {
			f, err = f.Without(pin.Address, hash)
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}
