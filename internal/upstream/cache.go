package upstream

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/cespare/xxhash/v2"

	"runshim/internal/diskcache"
)

// A Cache holds the schema replies of one upstream binary, and digests of some other
// answers that it has given. Whatever goes wrong with it is a miss.
type Cache struct {
	binary string
	// launched is the binary as it was before it was started.
	launched fs.FileInfo
	key      func() (string, error)
	given    func() (*diskcache.Set, error)
}

// OpenCache touches no cache file yet. Call it before starting the binary.
func OpenCache(binary string) *Cache {
	c := &Cache{binary: binary, given: sync.OnceValues(openAnswers)}
	c.launched, _ = os.Stat(binary)
	c.key = sync.OnceValues(func() (string, error) { return contentKey(binary) })
	return c
}

// RememberKey lets later processes find the binary's entries without reading
// it, for as long as the file is untouched. Call it before any other method.
func (c *Cache) RememberKey() {
	read := c.key
	c.key = sync.OnceValues(func() (string, error) {
		shared, err := filepath.EvalSymlinks(c.binary)
		if err != nil {
			return "", err
		}
		return diskcache.Checksum("xxh64", []string{shared}, read)
	})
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

func (c *Cache) entry(call string) (diskcache.Entry, error) {
	if c.launched == nil {
		return "", errors.New("the binary did not exist when it was started")
	}
	key, err := c.key()
	if err != nil {
		return "", err
	}
	return diskcache.Find("schemas", key+"."+call)
}

// Load returns the stored reply to a call.
func (c *Cache) Load(call string) ([]byte, bool) {
	entry, err := c.entry(call)
	if err != nil {
		return nil, false
	}
	return entry.Load()
}

// Store writes a reply atomically.
func (c *Cache) Store(call string, reply []byte) error {
	entry, err := c.entry(call)
	if err != nil {
		return err
	}
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	return entry.Store(reply)
}

// checkUnchanged fails if the key may be that of another binary than the one that answered.
func (c *Cache) checkUnchanged() error {
	now, err := os.Stat(c.binary)
	if err != nil || !os.SameFile(now, c.launched) || !now.ModTime().Equal(c.launched.ModTime()) {
		return errors.New("the binary changed after it was started")
	}
	return nil
}
