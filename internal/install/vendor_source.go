package install

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"

	"al.essio.dev/pkg/shellescape"

	"runshim/internal/locate"
	"runshim/internal/lockfile"
)

// withUpstream calls use with upstream's package for a platform, verified
// against the lock file. It takes the first that there is: the mirror's, the
// installed one, or the one inside the bundle that is vendored already.
func withUpstream(pin locate.Pin, platform locate.Platform, mirror string, use func(fs.FS) error) error {
	unpacked, packed, vendored := pin.PackageIn(mirror, platform), pin.ArchiveIn(mirror, platform), pin.VendoredFor(platform)
	switch {
	case mirror != "" && exists(unpacked.Dir):
		if hash, err := unpacked.Hash(); err != nil || !pin.Accepts(hash) || !unpacked.IsUpstream() {
			return notLocked(pin, platform, unpacked.Dir)
		}
		return use(os.DirFS(unpacked.Dir))
	case mirror != "" && exists(packed.Path):
		if !acceptsArchive(pin, packed) || packed.IsBundle() {
			return notLocked(pin, platform, packed.Path)
		}
		return withFolder(packed, ".", use)
	case platform == pin.Platform() && (exists(pin.Package.Dir) || !vendored.IsBundle()):
		upstream, err := pin.Upstream()
		if err != nil {
			return err
		}
		return use(os.DirFS(upstream.Dir))
	case vendored.IsBundle():
		if err := pin.VerifyVendored(vendored); err != nil {
			return err
		}
		return withFolder(vendored, locate.InnerDir, use)
	}
	fault := "is not on this machine"
	if mirror != "" {
		fault = "is not in " + mirror
	}
	return fmt.Errorf("%s for %s %s: fetch it with `%s`, and pass --upstream-mirror=DIR",
		pin, platform, fault, shellescape.QuoteCommand([]string{pin.CLI(), "providers", "mirror", "-platform=" + string(platform), "DIR"}))
}

// acceptsArchive knows "zh:" too, the hash of a zip file as a registry signs it for every platform.
func acceptsArchive(pin locate.Pin, archive locate.Archive) bool {
	if packed, err := os.ReadFile(archive.Path); err == nil && pin.Accepts(lockfile.Hash(fmt.Sprintf("zh:%x", sha256.Sum256(packed)))) {
		return true
	}
	hash, err := archive.Hash()
	return err == nil && pin.Accepts(hash)
}

func notLocked(pin locate.Pin, platform locate.Platform, path string) error {
	return fmt.Errorf("%s is not a package of upstream alone whose checksum is in the lock file: fetch it again, or lock it with `%s`",
		path, shellescape.QuoteCommand([]string{pin.CLI(), "providers", "lock", "-platform=" + string(platform)}))
}

func withFolder(archive locate.Archive, folder string, use func(fs.FS) error) error {
	members, err := zip.OpenReader(archive.Path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", archive.Path, err)
	}
	defer func() { _ = members.Close() }()
	files, err := fs.Sub(members, folder)
	if err != nil {
		return err
	}
	return use(files)
}
