package locate

import (
	"fmt"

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
}

func (p Pin) String() string { return p.Address.String() + " " + p.Version }

// Mirrored reports whether the pin is of runshim's own address, not upstream's.
func (p Pin) Mirrored() bool { return p.Address == p.Package.Provider.MirrorAddress() }

// Init is the command that installs the pin.
func (p Pin) Init() string {
	if p.Address.Host == OpenTofuHost {
		return "tofu init"
	}
	return "terraform init"
}

// Upstream returns upstream's own package, verified against the lock file: the
// pin's package, or the one inside it if that is runshim.
func (p Pin) Upstream() (Package, error) {
	if _, ok := p.Package.Executable(); !ok {
		return Package{}, fmt.Errorf("%s is not in %s: run `%s`", p, p.Package.Dir, p.Init())
	}
	upstream := p.Package
	if upstream.IsRunshim() {
		upstream = upstream.Inner()
		if _, ok := upstream.Executable(); !ok || upstream.IsRunshim() {
			return Package{}, fmt.Errorf("%s holds runshim but no upstream provider: delete that directory and run `%s`", p.Package.Dir, p.Init())
		}
	}
	// The lock file knows a mirrored package only as a whole.
	locked := upstream
	if p.Mirrored() {
		locked = p.Package
	}
	hash, err := locked.Hash()
	if err != nil {
		return Package{}, err
	}
	if !p.Accepts(hash) {
		return Package{}, fmt.Errorf("%s matches none of the lock file's hashes for %s, so it was altered or is locked for other platforms only: delete %s and run `%s`",
			locked.Dir, p, p.Package.Dir, p.Init())
	}
	return upstream, nil
}
