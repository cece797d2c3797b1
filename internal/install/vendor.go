package install

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// The outcomes of Vendor and Unvendor.
const (
	Vendored    Outcome = "runshim vendored"
	Unvendored  Outcome = "vendored runshim removed"
	NotVendored Outcome = "runshim was not vendored"
)

// Vendoring says what to pack into a root module.
type Vendoring struct {
	// Platforms are those to pack for. With none, they are those that the root
	// module has already, or else this machine's.
	Platforms []locate.Platform
	// Program returns the runshim for a platform.
	Program func(locate.Platform) ([]byte, error)
	// Mirror may name a filesystem mirror with upstream's packages.
	Mirror string
}

// Vendor packs each pin's bundles into the root module's own mirror, and locks
// them. One for this machine also takes the installed package's place, since
// init would keep that.
func (in Installer) Vendor(v Vendoring) ([]Result, error) {
	return in.eachInVendorDir(func(pin locate.Pin) (Outcome, error) {
		for _, platform := range v.platformsOf(pin) {
			if err := in.pack(pin, platform, v); err != nil {
				return "", err
			}
		}
		for _, archive := range pin.Vendored() {
			if archive != pin.VendoredFor(archive.Platform) {
				if err := os.Remove(archive.Path); err != nil { // of a version that is no longer pinned
					return "", err
				}
			}
		}
		if !exists(pin.Package.Dir) || !pin.VendoredFor(pin.Platform()).IsBundle() {
			return Vendored, nil
		}
		_, err := in.each([]locate.Pin{pin}, slot.installVendored)
		return Vendored, err
	})
}

// Unvendor undoes Vendor.
func (in Installer) Unvendor() ([]Result, error) {
	return in.eachInVendorDir(func(pin locate.Pin) (Outcome, error) {
		archives := pin.Vendored()
		if len(archives) == 0 {
			return NotVendored, nil
		}
		if pin.VendoredFor(pin.Platform()).IsBundle() && pin.Package.Inner().IsUpstream() {
			if _, err := in.each([]locate.Pin{pin}, slot.uninstall); err != nil {
				return "", err
			}
		}
		for _, archive := range archives {
			if err := in.withdrawArchive(pin, archive); err != nil {
				return "", err
			}
			if err := os.Remove(archive.Path); err != nil {
				return "", err
			}
		}
		return Unvendored, nil
	})
}

func (in Installer) eachInVendorDir(do func(locate.Pin) (Outcome, error)) ([]Result, error) {
	if err := in.Repo.RequirePins(); err != nil {
		return nil, err
	}
	return resultsOf(in.Repo.Pins, func(pin locate.Pin) (Outcome, error) {
		dir := filepath.Dir(pin.VendoredFor(pin.Platform()).Path)
		defer removeEmpty(dir, in.Repo.Dir)
		if err := removeDrafts(dir, "*.zip"); err != nil {
			return "", err
		}
		return do(pin)
	})
}

func (v Vendoring) platformsOf(pin locate.Pin) []locate.Platform {
	if len(v.Platforms) > 0 {
		return v.Platforms
	}
	if vendored := locate.VendoredPlatforms(pin); len(vendored) > 0 {
		return vendored
	}
	return []locate.Platform{pin.Platform()}
}

func (in Installer) pack(pin locate.Pin, platform locate.Platform, v Vendoring) error {
	archive := pin.VendoredFor(platform)
	for _, rival := range []string{archive.Path, pin.PackageIn(locate.VendorDir(pin.Root), platform).Dir} {
		if exists(rival) && (rival != archive.Path || !archive.IsBundle()) {
			return fmt.Errorf("%s is in the way, and runshim did not put it there: move it to a mirror outside %s, and name that with --upstream-mirror",
				rival, locate.VendorDir(pin.Root))
		}
	}
	program, err := v.Program(platform)
	if err != nil {
		return err
	}
	draft := archive
	draft.Path += draftSuffix
	if err := os.MkdirAll(filepath.Dir(draft.Path), 0o755); err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Path) }()

	var hash lockfile.Hash
	err = withUpstream(pin, platform, v.Mirror, func(upstream fs.FS) error {
		files, err := bundle(archive.Provider, platform, program, upstream)
		if err != nil {
			return err
		}
		if hash, err = files.hash(); err != nil {
			return err
		}
		if have, _ := archive.Hash(); have == hash {
			return nil
		}
		return fileedit.Create(draft.Path, 0o644, files.zip)
	})
	if err != nil {
		return err
	}
	if _, err := in.editLock(pin, []lockfile.Hash{hash}, nil); err != nil || !exists(draft.Path) {
		return err
	}
	return in.steps(
		func() error { return in.withdrawArchive(pin, archive) },
		func() error { return atomic.ReplaceFile(draft.Path, archive.Path) },
	)
}

// withdrawArchive removes an archive's hash from the lock file, if it has one.
func (in Installer) withdrawArchive(pin locate.Pin, archive locate.Archive) error {
	hash, err := archive.Hash()
	if err != nil {
		return nil // it is absent or damaged, so no hash is its own
	}
	_, err = in.editLock(pin, nil, []lockfile.Hash{hash})
	return err
}

// installVendored unpacks the vendored bundle, as init does where no package is installed.
func (s slot) installVendored() (Outcome, error) {
	if s.pin.RunsVendored() {
		return ByVendoring, s.failed(s.restoreModes())
	}
	// Vendor has edited the lock file since the pin was read.
	lock, err := lockfile.Read(s.in.Repo.LockPath())
	if err != nil {
		return "", err
	}
	pin := s.pin
	pin.Entry, _ = lock.Entry(pin.Address)
	archive := pin.VendoredFor(pin.Platform())
	if err := pin.VerifyVendored(archive); err != nil {
		return "", err
	}
	return Unpacked, withFolder(archive, ".", func(members fs.FS) error {
		files, err := contentsOf(archive.Provider, members)
		if err != nil {
			return err
		}
		return s.failed(s.replace(files.write))
	})
}
