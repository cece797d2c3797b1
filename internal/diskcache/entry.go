// Package diskcache keeps, in the user's cache directory, what is slow to work
// out again: upstream's schemas, the validations that it has passed, and the
// checksums of large files. Whatever goes wrong with an entry is a miss.
package diskcache

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/natefinch/atomic"
)

const (
	formatPrefix = "v1-"
	largestEntry = 256 << 20
	// Storing an entry removes its neighbours that are older than this, so that
	// the ones of versions that nobody pins any more do not pile up.
	entryLife = 90 * 24 * time.Hour
)

// An Entry is the path of one file in the cache, which may not exist.
type Entry string

// Find returns the entry of a name in one of the cache's folders. It fails if
// the user has no cache directory.
func Find(folder, name string) (Entry, error) {
	dir := os.Getenv("RUNSHIM_CACHE_DIR")
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(base, "runshim")
	}
	return Entry(filepath.Join(dir, folder, formatPrefix+name)), nil
}

// Load returns what was stored.
func (e Entry) Load() ([]byte, bool) {
	if info, err := os.Stat(string(e)); err != nil || !info.Mode().IsRegular() || info.Size() > largestEntry {
		return nil, false
	}
	const sealSize = 8
	data, err := os.ReadFile(string(e))
	if err != nil || len(data) < sealSize || !bytes.Equal(data[:sealSize], e.seal(data[sealSize:])) {
		return nil, false
	}
	return data[sealSize:], true
}

// Store writes the entry atomically.
func (e Entry) Store(content []byte) error {
	dir := filepath.Dir(string(e))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	prune(dir)
	// The temporary file's name starts with the entry's, so prune removes one that a kill leaves.
	return atomic.WriteFile(string(e), io.MultiReader(bytes.NewReader(e.seal(content)), bytes.NewReader(content)))
}

// seal returns the checksum that an entry's file starts with. It covers the
// entry's name too, so that one under another's name is a miss.
func (e Entry) seal(content []byte) []byte {
	hash := xxhash.NewWithSeed(xxhash.Sum64String(filepath.Base(string(e))))
	_, _ = hash.Write(content)
	return binary.BigEndian.AppendUint64(nil, hash.Sum64())
}

func prune(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), formatPrefix) && time.Since(info.ModTime()) > entryLife {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
