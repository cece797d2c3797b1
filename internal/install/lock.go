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
	NotLocked     Outcome = "has no hashes that `runshim lock` has pinned"
	NoHashes      Outcome = "left alone: its entry lists no hashes, and so permits every package"
)

// Lock pins a release and makes the lock file permit it, in place of one that
// was locked before. It needs no init.
func (in Installer) Lock(release Release) ([]Result, error) {
	return in.relock(release, Locked, AlreadyLocked)
}

// Unlock removes what Lock has added.
func (in Installer) Unlock() ([]Result, error) { return in.relock(Release{}, Unlocked, NotLocked) }

// relock writes the pin last, so that a run which is killed leaves the next one
// the former release's hashes to remove.
func (in Installer) relock(release Release, ifChanged, otherwise Outcome) ([]Result, error) {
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
		if changed {
			return ifChanged, err
		}
		return otherwise, err
	})
	if err != nil {
		return results, err
	}
	return results, in.writePin(release)
}

func withRelease(f lockfile.File, pin locate.Pin, release Release) (_ lockfile.File, err error) {
	for _, hash := range slices.Sorted(maps.Values(release.Hashes[pin.Package.Provider])) {
		if f, err = f.With(pin.Address, hash); err != nil {
			return f, err
		}
	}
	return f, nil
}

// withoutFormer returns the file without the former release's hashes. The hash of the
// runshim that is installed here stays, so that plans keep working; Install or
// Uninstall withdraws it later.
func withoutFormer(f lockfile.File, pin locate.Pin, former, release Release) (_ lockfile.File, err error) {
	var installed lockfile.Hash
	if pin.Package.IsRunshim() {
		installed, _ = pin.Package.Hash()
	}
	for _, hash := range pin.Hashes {
		if former.has(hash) && !release.has(hash) && hash != installed {
			if f, err = f.Without(pin.Address, hash); err != nil {
				return f, err
			}
		}
	}
	return f, nil
}
