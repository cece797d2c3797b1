// Package install puts runshim in front of a repository's pinned providers,
// takes it out again, and publishes it in filesystem mirrors.
package install

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"runshim/internal/locate"
)

// Outcome is what happened to one provider.
type Outcome string

// The outcomes, worded for the user.
const (
	Installed    Outcome = "runshim installed"
	Replaced     Outcome = "runshim installed, in place of another build"
	Current      Outcome = "this runshim is already installed"
	Removed      Outcome = "runshim removed"
	NotInstalled Outcome = "runshim was not installed"
	BySource     Outcome = "left alone: the configuration's source address selects runshim"
)

// Result is the outcome for one pin.
type Result struct {
	Pin     locate.Pin
	Outcome Outcome
}

// Installer changes one repository. It may be killed at any point: the
// repository then works, or the next Install or Uninstall repairs it.
type Installer struct {
	Repo locate.Repository

	afterStep func() // lets tests stop it after each change on disk
}

// Install makes each pinned package hold the runshim at binary, with upstream
// inside. The results cover the pins done before any error.
func (in Installer) Install(binary string) ([]Result, error) {
	if err := in.Repo.RequirePins(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(in.Repo.ProvidersDir()); err != nil {
		return nil, fmt.Errorf("there are no providers in %s: run `%s` first", in.Repo.DataDir, in.Repo.Pins[0].Init())
	}
	return in.each(in.Repo.Pins, func(s slot) (Outcome, error) { return s.install(binary) })
}

// Uninstall gives each package back to upstream, those of versions that are no
// longer pinned included.
func (in Installer) Uninstall() ([]Result, error) {
	if _, err := os.Stat(in.Repo.ProvidersDir()); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	return in.each(slices.Concat(in.Repo.Pins, in.Repo.Leftovers()), slot.uninstall)
}

func (in Installer) each(pins []locate.Pin, change func(slot) (Outcome, error)) ([]Result, error) {
	release, err := exclude(in.Repo.DataDir)
	if err != nil {
		return nil, err
	}
	defer release()

	var results []Result
	for _, pin := range pins {
		outcome, err := in.one(pin, change)
		if err != nil {
			return results, err
		}
		results = append(results, Result{pin, outcome})
	}
	return results, nil
}

func (in Installer) one(pin locate.Pin, change func(slot) (Outcome, error)) (Outcome, error) {
	if pin.Mirrored() {
		return BySource, nil
	}
	s, err := in.slot(pin)
	if err != nil {
		return "", err
	}
	if err := s.settle(); err != nil {
		return "", fmt.Errorf("finishing an interrupted change to %s: %w", pin, err)
	}
	outcome, err := change(s)
	return outcome, errors.Join(err, s.settle())
}

func (s slot) install(binary string) (Outcome, error) {
	pkg := s.pin.Package
	upstream, err := s.upstream()
	if err != nil {
		return "", err
	}
	if holds(pkg, binary) {
		added, err := s.permit(pkg)
		if added {
			return Installed, err
		}
		return Current, err
	}
	outcome := Replaced
	if upstream == pkg {
		outcome = Installed
		if err := s.rememberLink(); err != nil {
			return "", err
		}
	}
	return outcome, s.replace(func(dir string) error { return assemble(pkg.At(dir), binary, upstream, s.step) })
}

func (s slot) uninstall() (Outcome, error) {
	if !s.pin.Package.IsRunshim() {
		return NotInstalled, s.forgetLink()
	}
	upstream, err := s.upstream()
	if err != nil {
		return "", err
	}
	err = s.replace(func(dir string) error {
		if s.restoreLink(dir, upstream) {
			return nil
		}
		return copyPackage(dir, upstream)
	})
	if err != nil {
		return "", err
	}
	return Removed, s.forgetLink()
}

// upstream returns the verified upstream package, and sees to it that the lock
// file will still permit it once the runshim package around it is withdrawn.
func (s slot) upstream() (locate.Package, error) {
	upstream, err := s.pin.Upstream()
	if err == nil && upstream != s.pin.Package {
		_, err = s.permit(upstream)
	}
	return upstream, err
}
