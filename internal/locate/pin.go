package locate

import (
	"fmt"
	"slices"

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
	// OpenTofu is set if the lock file is OpenTofu's, by its heading or this entry's host.
	OpenTofu bool
}

func (p Pin) String() string { return p.Address.String() + " " + p.Version }

// Mirrored reports whether the pin is of runshim's own address, not upstream's.
func (p Pin) Mirrored() bool { return p.Address == p.Package.Provider.MirrorAddress() }

// Init is the command that installs the pin.
func (p Pin) Init() string {
	if p.OpenTofu {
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
	// The lock file may know only the whole: so it is with a mirrored package,
	// and after init has unpacked upstream over runshim and locked the result.
	for _, locked := range slices.Compact([]Package{upstream, p.Package}) {
		hash, err := locked.Hash()
		if err != nil {
			return Package{}, err
		}
		if p.Accepts(hash) {
			return upstream, nil
		}
	}
	return Package{}, fmt.Errorf("the package of %s matches none of the lock file's hashes, so it was altered or is locked for other platforms only: delete %s and run `%s`",
		p, p.Package.Dir, p.Init())
}
