package install

import (
	"maps"
	"slices"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// The outcomes of Lock and Unlock.
const (
	Locked        Outcome = "hashes added"
	AlreadyLocked Outcome = "already has these hashes"
	Unlocked      Outcome = "hashes removed"
	Unmarked      Outcome = "comments removed; the hashes that they followed stay, since nothing else shows that they are runshim's"
	NotLocked     Outcome = "has no hashes that `runshim lock` has marked"
	NoHashes      Outcome = "left alone: its entry lists no hashes, and so permits every package"
)

// Lock pins a release and makes the lock file permit it, in place of one that
// was locked before. It needs no init.
func (in Installer) Lock(release Release) ([]Result, error) {
	return in.relock(release, func(changed, _ bool) Outcome {
		if changed {
			return Locked
		}
		return AlreadyLocked
	})
}

// Unlock removes what Lock has added.
func (in Installer) Unlock() ([]Result, error) {
	return in.relock(Release{}, func(changed, hadFormer bool) Outcome {
		switch {
		case changed && hadFormer:
			return Unlocked
		case changed:
			return Unmarked
		}
		return NotLocked
	})
}

// relock writes the pin last, so that a run which is killed leaves the next one
// the former release's hashes to remove.
func (in Installer) relock(release Release, outcome func(changed, hadFormer bool) Outcome) ([]Result, error) {
	if err := in.Repo.RequirePins(); err != nil {
		return nil, err
	}
	former, _ := Pinned(in.Repo) // a damaged pin is replaced
	results, err := resultsOf(in.Repo.Pins, func(pin locate.Pin) (Outcome, error) {
		if len(pin.Hashes) == 0 {
			return NoHashes, nil
		}
		entry := in.lockEntry(pin)
		if err := entry.tidy(); err != nil {
			return "", err
		}
		changed, err := entry.edit(func(f lockfile.File) (lockfile.File, error) {
			f, err := withRelease(f, pin, release)
			if err != nil {
				return f, err
			}
			return withoutFormer(f, pin, former, release)
		})
		return outcome(changed, slices.ContainsFunc(pin.Hashes, former.has)), err
	})
	if err != nil {
		return results, err
	}
	return results, in.writePin(release)
}

// withRelease returns the file with the release's hashes, each with its comment.
func withRelease(f lockfile.File, pin locate.Pin, release Release) (_ lockfile.File, err error) {
	hashes := release.Hashes[pin.Package.Provider]
	for _, platform := range slices.Sorted(maps.Keys(hashes)) {
		hash := hashes[platform]
		if f, err = f.With(pin.Address, hash); err != nil {
			return f, err
		}
		if note := f.Note(pin.Address, hash); note != "" && !releaseNote.MatchString(note) {
			continue // the user's own comment
		}
		if f, err = f.WithNote(pin.Address, hash, release.note(platform)); err != nil {
			return f, err
		}
	}
	return f, nil
}

// withoutFormer returns the file without the former release's hashes, and with
// Lock's comments after those of the new one alone. The hash of the runshim that
// is installed here stays, so that plans keep working; Install or Uninstall
// withdraws it later.
func withoutFormer(f lockfile.File, pin locate.Pin, former, release Release) (_ lockfile.File, err error) {
	var installed lockfile.Hash
	if pin.Package.IsRunshim() {
		installed, _ = pin.Package.Hash()
	}
	entry, _ := f.Entry(pin.Address)
	for _, hash := range slices.DeleteFunc(slices.Clone(entry.Hashes), release.has) {
		if releaseNote.MatchString(f.Note(pin.Address, hash)) {
			f, err = f.WithNote(pin.Address, hash, "")
		}
		if err == nil && former.has(hash) && hash != installed {
			f, err = f.Without(pin.Address, hash)
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}
