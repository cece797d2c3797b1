// Package install puts runshim where Terraform finds it, and takes it away
// again: in front of a root module's installed providers, in its lock file, in
// its own files, or in a filesystem mirror.
package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
)

// Outcome is what happened to one provider.
type Outcome string

// The outcomes, worded for the user.
const (
	Installed    Outcome = "runshim installed"
	Replaced     Outcome = "runshim installed, in place of another build"
	Current      Outcome = "this runshim is already installed"
	Unpacked     Outcome = "the vendored runshim installed"
	Removed      Outcome = "runshim removed"
	NeedsInit    Outcome = "runshim removed; upstream is missing or altered, so run init"
	NotInstalled Outcome = "runshim was not installed"
	BySource     Outcome = "left alone: the configuration's source address selects runshim"
	ByVendoring  Outcome = "left alone: runshim is vendored (`runshim vendor` upgrades it, and `runshim vendor --remove` takes it out)"
)

// Result is the outcome for one pin.
type Result struct {
	Pin     locate.Pin
	Outcome Outcome
}

// Installer changes one root module. It may be killed at any point: the root
// module then works, or the next Install or Uninstall repairs it. The caller keeps
// other commands out of the root module's [Directories], from before it opens Repo.
type Installer struct {
	Repo locate.Repository

	hooks
}

// Directories returns those in which an Installer of the root module in dir may write.
// Other root modules may link to the same lock file, or have the same data directory.
func Directories(dir string) []string {
	repo, _ := locate.OpenBeforeInit(dir) // a damaged lock file is for the command to report
	dirs := []string{repo.Dir, filepath.Dir(PinPath(repo))}
	if filepath.Dir(repo.DataDir) != repo.Dir {
		dirs = append(dirs, repo.DataDir)
	}
	return dirs
}

// Install makes each pinned package hold the runshim at binary, with upstream
// beside it, or else the bundle that is vendored for this machine. The results
// cover the pins done before any error.
func (in Installer) Install(binary string) ([]Result, error) {
	if err := in.Repo.RequirePins(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(in.Repo.ProvidersDir()); err != nil {
		return nil, fmt.Errorf("there are no providers in %s: run `%s` first", in.Repo.DataDir, in.Repo.Pins[0].Init())
	}
	return in.each(in.Repo.Pins, func(s slot) (Outcome, error) {
		if s.pin.VendoredFor(s.pin.Platform()).IsBundle() && exists(s.live) {
			return s.installVendored()
		}
		return s.install(binary)
	})
}

// Uninstall gives each package back to upstream, those of versions that are no
// longer pinned included.
func (in Installer) Uninstall() ([]Result, error) {
	if _, err := os.Stat(in.Repo.ProvidersDir()); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return in.each(slices.Concat(in.Repo.Pins, in.Repo.Leftovers()), func(s slot) (Outcome, error) {
		if s.pin.RunsVendored() {
			return ByVendoring, nil // the runners need its hash
		}
		return s.uninstall()
	})
}

// A change is made to a slot that has settled.
type change func(slot) (Outcome, error)

func (in Installer) each(pins []locate.Pin, do change) ([]Result, error) {
	return resultsOf(pins, func(pin locate.Pin) (Outcome, error) { return in.one(pin, do) })
}

// resultsOf works on each pin of upstream's address, until one fails.
func resultsOf(pins []locate.Pin, do func(locate.Pin) (Outcome, error)) (results []Result, err error) {
	for _, pin := range pins {
		outcome := BySource
		if !pin.Mirrored() {
			if outcome, err = do(pin); err != nil {
				return results, err
			}
		}
		results = append(results, Result{pin, outcome})
	}
	return results, nil
}

func (in Installer) one(pin locate.Pin, do change) (Outcome, error) {
	s, err := in.slot(pin)
	if err != nil {
		return "", err
	}
	if err := s.settle(); err != nil {
		return "", fmt.Errorf("finishing an interrupted change to %s: %w", pin, err)
	}
	outcome, err := do(s)
	return outcome, errors.Join(err, s.settle())
}

func (s slot) install(binary string) (Outcome, error) {
	pkg := s.pin.Package
	upstream, err := s.upstream()
	if err != nil {
		return "", err
	}
	if err := errors.Join(s.unbundle(upstream), s.restoreModes()); err != nil {
		return "", s.failed(err)
	}
	if holdsOnly(pkg, binary) {
		added, err := s.permit(pkg)
		if added {
			return Installed, err
		}
		return Current, err
	}
	outcome := Replaced
	if upstream == pkg {
		outcome = Installed
	}
	return outcome, s.failed(s.replace(func(dir string) error { return s.writeThin(dir, binary) }))
}

// writeThin makes a thin package. Where google and google-beta are both pinned, they share one file.
func (s slot) writeThin(dir, binary string) error {
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	target := filepath.Join(dir, s.pin.Package.Provider.FileName())
	for _, other := range s.in.Repo.Pins {
		if executable, _ := other.Package.Executable(); holdsOnly(other.Package, binary) && os.Link(executable, target) == nil {
			return nil
		}
	}
	return fileedit.CopyFile(target, binary, 0o755)
}

// holdsOnly reports whether pkg is the thin package of binary.
func holdsOnly(pkg locate.Package, binary string) bool {
	own := filepath.Join(pkg.Dir, pkg.Provider.FileName())
	entries, err := os.ReadDir(pkg.Dir)
	return err == nil && len(entries) == 1 && runnable(own) && SameContent(own, binary)
}

// restoreModes makes the programs executable again after a copy that dropped
// file modes, as a CI artifact does. It leaves a shared package alone.
func (s slot) restoreModes() error {
	for _, pkg := range []locate.Package{s.at(live), s.at(live).Inner(), s.at(beside)} {
		executable, ok := pkg.Executable()
		if !ok || runnable(executable) || isLink(pkg.Dir) || isLink(s.live) {
			continue
		}
		if err := os.Chmod(executable, 0o755); err != nil {
			return err
		}
	}
	return nil
}

func (s slot) uninstall() (Outcome, error) {
	pkg := s.pin.Package
	if !pkg.IsRunshim() {
		return NotInstalled, os.RemoveAll(s.beside)
	}
	outcome := Removed
	upstream, err := s.upstream()
	switch {
	case err == nil:
		err = s.unbundle(upstream)
	case pkg.Inner().IsUpstream() || upstream != (locate.Package{}):
		return "", err
	default:
		// init fetches upstream again only once runshim is out of its place.
		outcome, err = NeedsInit, nil
		if !exists(s.beside) {
			err = os.Mkdir(s.beside, 0o755)
		}
	}
	if err != nil {
		return "", s.failed(err)
	}
	return outcome, s.failed(s.restore())
}

// upstream returns the verified upstream package, and sees to it that the lock
// file will still permit it once runshim's package is withdrawn.
func (s slot) upstream() (locate.Package, error) {
	upstream, err := s.pin.Upstream()
	if err == nil && upstream != s.pin.Package {
		_, err = s.permit(upstream)
	}
	return upstream, err
}

func (s slot) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("replacing the package of %s (remove the cause and run the command again): %w", s.pin, err)
}
