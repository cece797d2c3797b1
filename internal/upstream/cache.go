package upstream

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A Cache holds the schema replies of one upstream binary. Whatever goes wrong
// with it is a miss.
type Cache struct {
	dir    string
	binary string
	// launched is the binary as it was before it was started.
	launched fs.FileInfo
	key      func() (string, error)
}

const (
	entryPrefix  = "v1-"
	largestEntry = 256 << 20
	// Writing an entry removes those older than this, so that the ones of
	// versions that nobody pins any more do not pile up.
	entryLife = 90 * 24 * time.Hour
)

// OpenCache touches no cache file yet. Call it before starting the binary.
func OpenCache(binary string) *Cache {
	c := &Cache{binary: binary}
	c.launched, _ = os.Stat(binary)
	c.key = sync.OnceValues(func() (string, error) { return contentKey(binary) })
	if dir := os.Getenv("RUNSHIM_CACHE_DIR"); dir != "" {
		c.dir = filepath.Join(dir, "schemas")
	} else if dir, err := os.UserCacheDir(); err == nil {
		c.dir = filepath.Join(dir, "runshim", "schemas")
	}
	return c
}

// contentKey names a binary by its content. The hash need not resist forgery,
// as whoever can write the binary runs code anyway, and it must be fast: the
// binary has nearly 200 MB.
func contentKey(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	start := make([]byte, 2)
	if _, err := file.ReadAt(start, 0); err != nil || string(start) == "#!" {
		return "", errors.New("a script's content does not say which provider it runs")
	}
	hash := xxhash.New()
	size, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, make([]byte, 256<<10))
	return fmt.Sprintf("%016x-%d", hash.Sum64(), size), err
}

func (c *Cache) entry(call string) (string, error) {
	if c.dir == "" || c.launched == nil {
		return "", errors.New("no cache directory")
	}
	key, err := c.key()
	return filepath.Join(c.dir, entryPrefix+key+"."+call), err
}

// Warm starts hashing the binary in the background, for a Load that may follow.
func (c *Cache) Warm() {
	go func() { _, _ = c.key() }()
}

// Load returns the stored reply to a call.
func (c *Cache) Load(call string) ([]byte, bool) {
	path, err := c.entry(call)
	if err != nil {
		return nil, false
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestEntry {
		return nil, false
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, false
	}
	return unseal(filepath.Base(path), data)
}

// Store writes a reply atomically.
func (c *Cache) Store(call string, reply []byte) error {
	path, err := c.entry(call)
	if err != nil {
		return err
	}
	if now, err := os.Stat(c.binary); err != nil || !os.SameFile(now, c.launched) || !now.ModTime().Equal(c.launched.ModTime()) {
		return errors.New("the binary changed after it was started")
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	c.prune()
	temp, err := os.CreateTemp(c.dir, entryPrefix+"*.tmp")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }()
	// No fsync: the seal catches what a power cut leaves.
	_, err = io.Copy(temp, io.MultiReader(bytes.NewReader(seal(filepath.Base(path), reply)), bytes.NewReader(reply)))
	if err := errors.Join(err, temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

func (c *Cache) prune() {
	files, _ := os.ReadDir(c.dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasPrefix(file.Name(), entryPrefix) && time.Since(info.ModTime()) > entryLife {
			_ = os.Remove(filepath.Join(c.dir, file.Name()))
		}
	}
}

// seal returns the checksum that an entry starts with. It covers the entry's
// name too, so that one under another's name is a miss.
func seal(name string, reply []byte) []byte {
	hash := xxhash.NewWithSeed(xxhash.Sum64String(name))
	_, _ = hash.Write(reply)
	return binary.BigEndian.AppendUint64(nil, hash.Sum64())
}

func unseal(name string, data []byte) ([]byte, bool) {
	const sealSize = 8
	if len(data) < sealSize || !bytes.Equal(data[:sealSize], seal(name, data[sealSize:])) {
		return nil, false
	}
	return data[sealSize:], true
}
