package locate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Upstream returns the absolute path of the binary that runshim, launched as
// argv0 in the root module in root, must wrap. It takes the first of:
//
//  1. the file that the provider's Variable names;
//  2. upstream/ in argv0's directory: a bundle, which Terraform's own checksum has covered;
//  3. the version in the lock file, checked against the lock file's hashes.
//
// The result is never a runshim build. An error says where it looked and what to do.
func Upstream(root, argv0 string) (string, error) {
	provider := ProviderOf(argv0)
	if path, err := provider.FromEnvironmentIn(root); path != "" || err != nil {
		return path, err
	}
	dir, err := within(root, filepath.Dir(argv0))
	if err != nil {
		return "", err
	}
	own := Package{provider, dir}
	if path, ok := own.Inner().Executable(); ok && !IsRunshim(path) {
		return path, nil
	}
	path, err := pinned(root, own)
	if err != nil {
		return "", fmt.Errorf("%w.\n\nrunshim looked for the %s provider in %s (not set), in %s, and through the lock file. To use a binary of your choice, set %[3]s to its path",
			err, provider, provider.Variable(), own.Inner().Dir)
	}
	return path, nil
}

// within makes a path absolute, as a process that works in dir would read it.
func within(dir, path string) (string, error) {
	if filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	return filepath.Abs(filepath.Join(dir, path))
}

// FromEnvironmentIn returns the absolute path that p's Variable names, or "" if
// the variable is not set. A relative path starts at the root module in root.
func (p Provider) FromEnvironmentIn(root string) (string, error) {
	value := os.Getenv(p.Variable())
	if value == "" {
		return "", nil
	}
	path, err := within(root, value)
	if err != nil {
		return "", err
	}
	var fault string
	switch info, err := os.Stat(path); {
	case err != nil:
		fault = "does not exist or cannot be read"
	case info.IsDir():
		fault = "is a directory"
	case IsRunshim(path):
		fault = "is runshim itself"
	default:
		return path, nil
	}
	return "", fmt.Errorf("%s names %s, which %s: set it to upstream's %s binary, or unset it and run `init` to use the version in the lock file",
		p.Variable(), path, fault, p.stem())
}

func pinned(root string, own Package) (string, error) {
	repo, err := Open(root)
	if err != nil {
		return "", err
	}
	pin, err := repo.pinOf(own)
	if err != nil {
		return "", err
	}
	return pin.UpstreamProgram()
}

// pinOf picks the entry for a runshim that was launched from own. Of several, it
// prefers the one whose package that is, then those that are installed, and then
// upstream's own addresses. It never guesses between versions.
func (r Repository) pinOf(own Package) (Pin, error) {
	provider := own.Provider
	pins := slices.DeleteFunc(slices.Clone(r.Pins), func(p Pin) bool { return p.Package.Provider != provider })
	if len(pins) == 0 {
		return Pin{}, fmt.Errorf("%s has no entry for hashicorp/%s: run `terraform init` or `tofu init` without dev_overrides, under which init may skip the provider",
			r.LockPath(), provider)
	}
	pins = prefer(pins, func(p Pin) bool { return sameDir(p.Package.Dir, own.Dir) })
	pins = prefer(pins, func(p Pin) bool { _, ok := p.Package.Executable(); return ok })
	pins = prefer(pins, func(p Pin) bool { return !p.Mirrored() })
	for _, other := range pins[1:] {
		if other.Version != pins[0].Version {
			return Pin{}, fmt.Errorf("%s pins both %s and %s: run `init` to drop the one that is not in use, or `runshim install`, which serves each",
				r.LockPath(), pins[0], other)
		}
	}
	return pins[0], nil
}

func sameDir(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// prefer returns the pins that pass the test, or all if none does.
func prefer(pins []Pin, test func(Pin) bool) []Pin {
	if !slices.ContainsFunc(pins, test) {
		return pins
	}
	return slices.DeleteFunc(pins, func(p Pin) bool { return !test(p) })
}
