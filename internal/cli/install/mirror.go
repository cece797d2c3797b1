package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"runshim/internal/locate"
)

// Mirror is a filesystem mirror, in Terraform's unpacked layout.
type Mirror struct {
	Dir string
	// Force allows replacing a different package of the same version, which
	// the lock files of other repositories may name.
	Force bool
}

// Publish packages the runshim at binary with the pin's upstream, under
// runshim's own address and upstream's version, and returns the package.
func (m Mirror) Publish(pin locate.Pin, binary string) (locate.Package, Outcome, error) {
	address := pin.Package.Provider.MirrorAddress()
	pkg := pin.Package.At(filepath.Join(m.Dir, filepath.FromSlash(address.String()), pin.Version, filepath.Base(pin.Package.Dir)))
	outcome, err := m.publish(pkg, pin, binary)
	return pkg, outcome, err
}

func (m Mirror) publish(pkg locate.Package, pin locate.Pin, binary string) (outcome Outcome, err error) {
	upstream, err := pin.Upstream()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(pkg.Dir), 0o755); err != nil {
		return "", fmt.Errorf("cannot create the mirror (name another directory): %w", err)
	}
	release, err := exclude(m.Dir)
	if err != nil {
		return "", err
	}
	defer release()

	// Terraform passes over a directory whose name is not a platform.
	work := filepath.Join(filepath.Dir(pkg.Dir), "unfinished")
	if err := os.RemoveAll(work); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	built := pkg.At(filepath.Join(work, incoming))
	if err := assemble(built, binary, upstream, func(err error) error { return err }); err != nil {
		return "", err
	}
	if !exists(pkg.Dir) {
		return Installed, os.Rename(built.Dir, pkg.Dir)
	}

	want, err := built.Hash()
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
	if err := os.Rename(pkg.Dir, filepath.Join(work, outgoing)); err != nil {
		return "", err
	}
	return Replaced, os.Rename(built.Dir, pkg.Dir)
}
