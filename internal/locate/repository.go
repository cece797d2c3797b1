package locate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"runshim/internal/lockfile"
)

// Repository is a root module, with what its lock file says.
type Repository struct {
	Dir     string // absolute
	DataDir string // absolute: TF_DATA_DIR, or .terraform
	Pins    []Pin  // the lock file's entries for the providers that runshim wraps
	// OpenTofu is set if the lock file is OpenTofu's, by its heading or an entry's host.
	OpenTofu bool
}

// Open reads the lock file of the root module in dir.
func Open(dir string) (Repository, error) {
	repo, err := OpenBeforeInit(dir)
	if _, absent := os.Stat(repo.LockPath()); err == nil && absent != nil {
		return repo, fmt.Errorf("there is no %s in %s: run `terraform init` or `tofu init` in the root module first", lockfile.Name, repo.Dir)
	}
	return repo, err
}

// OpenBeforeInit is Open for a root module that may have no lock file yet, and then has no pins.
func OpenBeforeInit(dir string) (Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Repository{}, err
	}
	repo := Repository{Dir: dir, DataDir: cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")}
	if !filepath.IsAbs(repo.DataDir) {
		repo.DataDir = filepath.Join(dir, repo.DataDir)
	}
	lock, err := lockfile.Read(repo.LockPath())
	if errors.Is(err, fs.ErrNotExist) {
		return repo, nil
	}
	if err != nil {
		return repo, fmt.Errorf("cannot read the lock file (restore it, or delete it and run `init`): %w", err)
	}
	heading, _, _ := strings.Cut(string(lock.Bytes()), "\n")
	repo.OpenTofu = strings.Contains(heading, `"tofu init"`) ||
		slices.ContainsFunc(lock.Entries, func(entry lockfile.Entry) bool { return entry.Address.Host == OpenTofuHost })
	for _, entry := range lock.Entries {
		provider := Provider(entry.Address.Type)
		ours := entry.Address.Namespace == "hashicorp" || entry.Address == provider.MirrorAddress()
		if ours && slices.Contains(Providers(), provider) {
			repo.Pins = append(repo.Pins, Pin{entry, Package{provider, repo.packageDir(entry)}, dir, repo.OpenTofu})
		}
	}
	return repo, nil
}

// LockPath is the path of the lock file.
func (r Repository) LockPath() string { return filepath.Join(r.Dir, lockfile.Name) }

// ProvidersDir is where init puts provider packages.
func (r Repository) ProvidersDir() string { return filepath.Join(r.DataDir, "providers") }

// packageDir prefers this program's platform, and otherwise takes another
// architecture of the same system, as an emulated Terraform leaves it.
func (r Repository) packageDir(entry lockfile.Entry) string {
	parent := filepath.Join(r.ProvidersDir(), filepath.FromSlash(entry.Address.String()), entry.Version)
	native := filepath.Join(parent, string(ThisPlatform))
	if _, err := os.Lstat(native); err == nil {
		return native
	}
	platforms, _ := os.ReadDir(parent)
	for _, platform := range platforms {
		if strings.HasPrefix(platform.Name(), runtime.GOOS+"_") && Platform(platform.Name()).Valid() {
			return filepath.Join(parent, platform.Name())
		}
	}
	return native
}

// Leftovers returns the runshim packages that init left behind when the lock
// file moved on to another version or host, as pins without hashes.
func (r Repository) Leftovers() []Pin {
	var pins []Pin
	for _, provider := range Providers() {
		matches, _ := fs.Glob(os.DirFS(r.ProvidersDir()), "*/hashicorp/"+string(provider)+"/*/*")
		for _, match := range matches {
			pkg := Package{provider, filepath.Join(r.ProvidersDir(), filepath.FromSlash(match))}
			if !Platform(filepath.Base(match)).Valid() || slices.ContainsFunc(r.Pins, func(p Pin) bool { return p.Package == pkg }) || !pkg.IsRunshim() {
				continue
			}
			parts := strings.Split(match, "/")
			address := lockfile.Address{Host: parts[0], Namespace: parts[1], Type: parts[2]}
			pins = append(pins, Pin{lockfile.Entry{Address: address, Version: parts[3]}, pkg, r.Dir, address.Host == OpenTofuHost})
		}
	}
	return pins
}

// RequirePins returns an error if the lock file names no provider that runshim wraps.
func (r Repository) RequirePins() error {
	if len(r.Pins) > 0 {
		return nil
	}
	return fmt.Errorf("%s pins neither hashicorp/google nor hashicorp/google-beta: run `terraform init` or `tofu init` in a root module that uses one", r.LockPath())
}

// Short returns path relative to the root module, if it lies inside.
func (r Repository) Short(path string) string {
	if relative, err := filepath.Rel(r.Dir, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// Relative returns the way from the root module to a file, with slashes.
func (r Repository) Relative(path string) string {
	dir := r.Dir
	// A path from a module tree has its links resolved.
	if onDisk, err := filepath.EvalSymlinks(dir); err == nil && r.Short(path) == path {
		dir = onDisk
	}
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// HasRunshim reports whether runshim is in the place of any pinned package.
func (r Repository) HasRunshim() bool {
	return slices.ContainsFunc(r.Pins, func(pin Pin) bool { return pin.Package.IsRunshim() })
}
