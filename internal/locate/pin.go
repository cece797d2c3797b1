package locate

import (
	"fmt"
	"os"

	"runshim/internal/lockfile"
)

// The public registries of the two CLIs.
const (
	TerraformHost = "registry.terraform.io"
	OpenTofuHost  = "registry.opentofu.org"
)

// MirrorAddress is the source address under which `runshim mirror` publishes p.
func (p Provider) MirrorAddress() lockfile.Address {
	return lockfile.Address{Host: "runshim.local", Namespace: "runshim", Type: string(p)}
}

// Pin is a lock file entry, and the place where init puts its package.
type Pin struct {
	lockfile.Entry
	Package Package
	// Root is the root module's absolute directory.
	Root string
	// OpenTofu is set if the lock file is OpenTofu's.
	OpenTofu bool
}

func (p Pin) String() string { return p.Address.String() + " " + p.Version }

// Mirrored reports whether the pin is of runshim's own address, not upstream's.
func (p Pin) Mirrored() bool { return p.Address == p.Package.Provider.MirrorAddress() }

// CLI is the command that installed the pin: terraform or tofu.
func (p Pin) CLI() string {
	if p.OpenTofu {
		return "tofu"
	}
	return "terraform"
}

// Init is the command that installs the pin.
func (p Pin) Init() string { return p.CLI() + " init" }

// Upstream returns upstream's own package, verified against the lock file: the
// pin's package, or if that is runshim, the one inside it or beside it.
func (p Pin) Upstream() (Package, error) {
	executable, ok := p.Package.Executable()
	if !ok {
		return Package{}, fmt.Errorf("%s is not in %s: run `%s`", p, p.Package.Dir, p.Init())
	}
	upstream, repair := p.Package, fmt.Sprintf("delete %s and run `%s`", p.Package.Dir, p.Init())
	if IsRunshim(executable) {
		if upstream = p.Package.Inner(); !upstream.IsUpstream() {
			upstream = p.Package.Beside()
		}
		if !p.Mirrored() {
			repair += ", then `runshim install`"
		}
		if !upstream.IsUpstream() {
			return Package{}, fmt.Errorf("%s holds runshim but no upstream provider%s: %s", p.Package.Dir, lostTarget(upstream), repair)
		}
	}
	hash, err := upstream.Hash()
	if err != nil {
		return Package{}, err
	}
	if !p.Accepts(hash) && !p.acceptsWithRunshim(upstream, hash) {
		return Package{}, fmt.Errorf("the checksum of %s, %s, is not in the lock file, so %s was altered or is locked for other platforms only: %s",
			p, hash, upstream.Dir, repair)
	}
	return upstream, nil
}

// UpstreamProgram returns the executable of the package that Upstream returns.
func (p Pin) UpstreamProgram() (string, error) {
	upstream, err := p.Upstream()
	if err != nil {
		return "", err
	}
	path, _ := upstream.Executable()
	return path, nil
}

// acceptsWithRunshim reports whether the lock file permits the pin's package,
// and that holds upstream's files. So it is with a bundle, and after init has
// unpacked upstream's archive into a thin package and locked all the files there.
func (p Pin) acceptsWithRunshim(upstream Package, hash lockfile.Hash) bool {
	if upstream == p.Package.Beside() {
		if unpacked, err := p.Package.hashWithout(p.Package.Provider.FileName()); err != nil || unpacked != hash {
			return false
		}
	}
	whole, err := p.Package.Hash()
	return err == nil && p.Accepts(whole)
}

// lostTarget names, as a clause of an error, what a broken link points to.
func lostTarget(pkg Package) string {
	if target, err := os.Readlink(pkg.Dir); err == nil {
		return ", which was in " + target
	}
	return ""
}
