package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/dirlock"
	"runshim/internal/locate"
)

// Mirror is a filesystem mirror, in Terraform's unpacked layout.
type Mirror struct {
	Dir string
	// Force allows replacing a different package of the same version, which
	// the lock files of other repositories may name.
	Force bool

	hooks
}

// Publish bundles the runshim at binary with the pin's upstream, under
// runshim's own address and upstream's version, and returns the package.
func (m Mirror) Publish(pin locate.Pin, binary string) (locate.Package, Outcome, error) {
	published := pin
	published.Address = pin.Package.Provider.MirrorAddress()
	pkg := published.PackageIn(m.Dir, pin.Platform())
	outcome, err := m.publish(pkg, pin, binary)
	return pkg, outcome, err
}

func (m Mirror) publish(pkg locate.Package, pin locate.Pin, binary string) (outcome Outcome, err error) {
	upstream, err := pin.Upstream()
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	files, err := bundle(pkg.Provider, locate.ThisPlatform, program, os.DirFS(upstream.Dir))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(pkg.Dir), 0o755); err != nil {
		return "", fmt.Errorf("cannot create the mirror (name another directory): %w", err)
	}
	release, err := dirlock.Exclusive(context.Background(), filepath.Dir(pkg.Dir))
	if err != nil {
		return "", err
	}
	defer release()

	// Terraform passes over a directory whose name is not a platform.
	places := mover{hooks: m.hooks, live: pkg.Dir, work: filepath.Join(filepath.Dir(pkg.Dir), "unfinished")}
	tidy := func() error { return errors.Join(places.finishMoves(), os.RemoveAll(places.work)) }
	if err := tidy(); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, tidy()) }()

	if outcome, err = m.outcome(pkg, files); err != nil || outcome == Current {
		return outcome, err
	}
	if err := files.write(places.path(incoming)); err != nil {
		return "", err
	}
	if outcome == Replaced {
		if err := places.move(live, outgoing); err != nil {
			return "", err
		}
	}
	return outcome, places.move(incoming, live)
}

// outcome says what publishing files as pkg will come to.
func (m Mirror) outcome(pkg locate.Package, files contents) (Outcome, error) {
	if !exists(pkg.Dir) {
		return Installed, nil
	}
	want, err := files.hash()
	if err != nil {
		return "", err
	}
	if have, err := pkg.Hash(); err == nil && have == want {
		return Current, nil
	}
	if !m.Force {
		return "", fmt.Errorf("%s holds another build, and repositories that have locked it stop working if it is replaced: "+
			"name another directory, or pass --force and update their lock files", pkg.Dir)
	}
	return Replaced, nil
}
