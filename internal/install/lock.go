package install

import (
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
	if err := in.tidyLock(); err != nil {
		return nil, err
	}
	former, _ := Pinned(in.Repo) // a damaged pin is replaced
	results, err := resultsOf(in.Repo.Pins, func(pin locate.Pin) (Outcome, error) {
		if len(pin.Hashes) == 0 {
			return NoHashes, nil
		}
		// The hash of the runshim that is installed here stays, so that plans keep
		// working. Install or Uninstall withdraws it later.
		var installed lockfile.Hash
		if pin.Package.IsRunshim() {
			installed, _ = pin.Package.Hash()
		}
		wanted := release.hashesOf(pin)
		stale := slices.DeleteFunc(former.hashesOf(pin), func(hash lockfile.Hash) bool { return hash == installed || slices.Contains(wanted, hash) })
		changed, err := in.editLock(pin, wanted, stale)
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
