package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"runshim/internal/fileedit"
	"runshim/internal/locate"
	"runshim/internal/lockfile"
	"runshim/internal/version"
)

// PinName is the file beside the lock file in which Lock names the release. The
// lock file cannot keep that itself: init drops its comments, and Renovate copies
// one comment onto every hash.
const PinName = ".runshim-release.json"

// A Release is one release of runshim, by the hashes of its thin packages. The
// zero value stands for none.
type Release struct {
	Version string                                                `json:"release"`
	Hashes  map[locate.Provider]map[locate.Platform]lockfile.Hash `json:"hashes"`
}

// Add takes in the release's program for one platform.
func (r *Release) Add(platform locate.Platform, program []byte) {
	if r.Hashes == nil {
		r.Hashes = map[locate.Provider]map[locate.Platform]lockfile.Hash{}
	}
	for _, provider := range locate.Providers() {
		if r.Hashes[provider] == nil {
			r.Hashes[provider] = map[locate.Platform]lockfile.Hash{}
		}
		r.Hashes[provider][platform], _ = thin(provider, platform, program).hash() // of bytes in memory, which cannot fail
	}
}

// hashesOf returns the release's hashes for the pin's provider, sorted.
func (r Release) hashesOf(pin locate.Pin) []lockfile.Hash {
	return slices.Sorted(maps.Values(r.Hashes[pin.Package.Provider]))
}

// Excludes reports whether there is a release, and the runshim at binary is not
// of it. On a platform that was not locked, the running program's version decides.
func (r Release) Excludes(binary string) bool {
	for provider, byPlatform := range r.Hashes {
		if want, ok := byPlatform[locate.ThisPlatform]; ok {
			program, _ := os.ReadFile(binary)
			have, _ := thin(provider, locate.ThisPlatform, program).hash()
			return have != want
		}
	}
	return r.Version != "" && r.Version != version.String()
}

// PinPath returns where the root module's pin is or would be. Root modules that
// link to one lock file share it.
func PinPath(repo locate.Repository) string {
	return filepath.Join(filepath.Dir(lockPath(repo)), PinName)
}

// Pinned returns the release that Lock has pinned, or the zero value.
func Pinned(repo locate.Repository) (Release, error) {
	var pinned Release
	src, err := os.ReadFile(PinPath(repo))
	if errors.Is(err, fs.ErrNotExist) {
		return Release{}, nil
	}
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(src, []byte("\ufeff")), &pinned)
	}
	if err == nil && pinned.Version == "" {
		err = errors.New("it names no release")
	}
	if err != nil {
		return Release{}, fmt.Errorf("cannot read %s (restore it, or run `runshim lock` again): %w", PinPath(repo), err)
	}
	return pinned, nil
}

// writePin makes the file name a release, or removes it for none.
func (in Installer) writePin(release Release) error {
	var content []byte
	if release.Version != "" {
		content, _ = json.MarshalIndent(release, "", "  ") // of strings, which cannot fail
		content = append(content, '\n')
	}
	present, _ := os.ReadFile(PinPath(in.Repo))
	if (present == nil) == (content == nil) && bytes.Equal(bytes.ReplaceAll(present, []byte("\r"), nil), content) {
		return nil
	}
	return fileedit.Apply([]fileedit.Edit{{Path: PinPath(in.Repo), Before: present, After: content}})
}
