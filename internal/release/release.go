// Package release reads the files of a runshim release, as `make dist` writes
// them: an archive for each platform, and SHA256SUMS.
package release

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"runshim/internal/locate"
)

// SumsName is the file that lists a release's archives.
const SumsName = "SHA256SUMS"

// sumLine matches a line of SHA256SUMS. Its groups are the sum, the archive's
// name, the version and the platform.
var sumLine = regexp.MustCompile(`([0-9a-f]{64}) [ *](runshim_([0-9A-Za-z.+-]+)_([a-z0-9]+_[a-z0-9]+)\.(?:tar\.gz|zip))(?:\s|$)`)

// A Release is a directory with a release's files.
type Release struct {
	Dir     string
	Version string

	archives map[locate.Platform]archive
}

type archive struct{ name, sum string }

// Open reads the list of archives.
func Open(dir string) (Release, error) {
	path := filepath.Join(dir, SumsName)
	sums, err := os.ReadFile(path)
	if err != nil {
		return Release{}, fmt.Errorf("other platforms' builds come from the release's files: put its archives and %s in one directory, and name that with --release (%w)", SumsName, err)
	}
	r := Release{Dir: dir, archives: map[locate.Platform]archive{}}
	for _, line := range sumLine.FindAllStringSubmatch(string(sums), -1) {
		if r.Version != "" && r.Version != line[3] {
			return Release{}, fmt.Errorf("%s lists the releases %s and %s: use the file that came with one of them", path, r.Version, line[3])
		}
		r.Version = line[3]
		r.archives[locate.Platform(line[4])] = archive{line[2], line[1]}
	}
	if len(r.archives) == 0 {
		return Release{}, fmt.Errorf("%s lists no archive of runshim: use the file that came with the release", path)
	}
	return r, nil
}

// Platforms returns those that the release was built for, in order.
func (r Release) Platforms() []locate.Platform { return slices.Sorted(maps.Keys(r.archives)) }

// Program returns the runshim for a platform, from an archive that matches its sum.
func (r Release) Program(platform locate.Platform) ([]byte, error) {
	a, ok := r.archives[platform]
	if !ok {
		return nil, fmt.Errorf("the release in %s has no build for %s: choose among %s", r.Dir, platform, locate.JoinPlatforms(r.Platforms()))
	}
	path := filepath.Join(r.Dir, a.name)
	packed, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("fetch the release's archive for %s, or leave it out with --platform: %w", platform, err)
	}
	if fmt.Sprintf("%x", sha256.Sum256(packed)) != a.sum {
		return nil, fmt.Errorf("%s does not match its checksum in %s: fetch both again", path, SumsName)
	}
	unpack := fromTarGz
	if strings.HasSuffix(path, ".zip") {
		unpack = fromZip
	}
	program, err := unpack(packed, platform.Executable("runshim"))
	if err != nil {
		return nil, fmt.Errorf("cannot unpack runshim from %s (use the archive that `make dist` wrote): %w", path, err)
	}
	return program, nil
}

func fromZip(packed []byte, name string) ([]byte, error) {
	members, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(members, name)
}

func fromTarGz(packed []byte, name string) ([]byte, error) {
	plain, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	for members := tar.NewReader(plain); ; {
		switch header, err := members.Next(); {
		case errors.Is(err, io.EOF):
			return nil, fs.ErrNotExist
		case err != nil:
			return nil, err
		case header.Name == name:
			return io.ReadAll(members)
		}
	}
}
