package locate

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/dirhash"

	"runshim/internal/diskcache"
	"runshim/internal/lockfile"
)

// An Archive is a provider's package as a zip file in a filesystem mirror. It may not exist.
type Archive struct {
	Provider Provider
	Platform Platform
	Path     string
}

// VendorDir is the mirror that init searches in every root module, unless the
// CLI configuration has a provider_installation block.
func VendorDir(root string) string { return filepath.Join(root, "terraform.d", "plugins") }

// ArchiveIn returns the pin's archive for a platform in a mirror.
func (p Pin) ArchiveIn(mirror string, platform Platform) Archive {
	name := fmt.Sprintf("%s_%s_%s.zip", p.Package.Provider.stem(), p.Version, platform)
	return Archive{p.Package.Provider, platform, filepath.Join(mirror, filepath.FromSlash(p.Address.String()), name)}
}

// PackageIn returns the pin's unpacked package for a platform in a mirror.
func (p Pin) PackageIn(mirror string, platform Platform) Package {
	return p.Package.At(filepath.Join(mirror, filepath.FromSlash(p.Address.String()), p.Version, string(platform)))
}

// Platform is the one for which init has installed the pin.
func (p Pin) Platform() Platform { return Platform(filepath.Base(p.Package.Dir)) }

// VendoredFor returns where the root module keeps the pin's bundle for a platform.
func (p Pin) VendoredFor(platform Platform) Archive { return p.ArchiveIn(VendorDir(p.Root), platform) }

// VerifyVendored returns an error unless init would accept a vendored bundle.
func (p Pin) VerifyVendored(archive Archive) error {
	hash, err := archive.Hash()
	if err == nil && !p.Accepts(hash) {
		err = fmt.Errorf("the checksum of %s, %s, is not in the lock file", archive.Path, hash)
	}
	if err != nil {
		return fmt.Errorf("%w: restore both files from version control, or run `runshim vendor --remove`, `%s` and `runshim vendor`", err, p.Init())
	}
	return nil
}

// Vendored returns the bundles in the root module for the pin's address, of any version.
func (p Pin) Vendored() []Archive {
	dir := filepath.Dir(p.VendoredFor(ThisPlatform).Path)
	names, _ := fs.Glob(os.DirFS(dir), p.Package.Provider.stem()+"_*_*_*.zip")
	var bundles []Archive
	for _, name := range names {
		_, rest, _ := strings.Cut(strings.TrimPrefix(name, p.Package.Provider.stem()+"_"), "_")
		if archive := (Archive{p.Package.Provider, Platform(strings.TrimSuffix(rest, ".zip")), filepath.Join(dir, name)}); archive.IsBundle() {
			bundles = append(bundles, archive)
		}
	}
	return bundles
}

// VendoredPlatforms returns the platforms of the pins' bundles, sorted, and each once.
func VendoredPlatforms(pins ...Pin) []Platform {
	var platforms []Platform
	for _, pin := range pins {
		for _, archive := range pin.Vendored() {
			platforms = append(platforms, archive.Platform)
		}
	}
	slices.Sort(platforms)
	return slices.Compact(platforms)
}

// RunsVendored reports whether the pin's package is the root module's vendored bundle, unpacked.
func (p Pin) RunsVendored() bool {
	archive := p.VendoredFor(p.Platform())
	if !archive.IsBundle() {
		return false
	}
	packed, errPacked := archive.Hash()
	unpacked, errUnpacked := p.Package.Hash()
	return errPacked == nil && errUnpacked == nil && packed == unpacked
}

// IsBundle reports whether the archive is laid out as runshim with upstream inside.
func (a Archive) IsBundle() bool {
	reader, err := zip.OpenReader(a.Path)
	if err != nil {
		return false
	}
	defer func() { _ = reader.Close() }()
	_, errRunshim := fs.Stat(reader, a.Provider.FileNameOn(a.Platform))
	_, errUpstream := fs.Stat(reader, InnerDir)
	return errRunshim == nil && errUpstream == nil
}

// Hash returns the "h1:" hash of the package in the archive.
func (a Archive) Hash() (lockfile.Hash, error) {
	hash, err := diskcache.Checksum("h1 of a zip", []string{a.Path}, func() (string, error) { return dirhash.HashZip(a.Path, dirhash.Hash1) })
	if err != nil {
		return "", fmt.Errorf("hashing %s: %w", a.Path, err)
	}
	return lockfile.Hash(hash), nil
}
