package diskcache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"golang.org/x/sync/singleflight"
)

// A stamp tells one state of a file from every later one, without reading it. A
// program can put a file's modification time back, but not its change time.
type stamp struct {
	device, inode     uint64
	size              int64
	modified, changed int64 // in nanoseconds since 1970
}

// settledAt reports whether any write after now would move the change time. A
// file system's clock advances in ticks, and two writes in one tick leave the
// same stamp: git calls such a file "racily clean".
func (s stamp) settledAt(now time.Time) bool {
	tick := 100 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 3 * time.Second // the file system counts whole seconds, or pairs of them
	}
	return s.changed > 0 && now.Sub(time.Unix(0, s.changed)) > tick
}

// computing lets goroutines that ask for the same checksum share the work.
var computing singleflight.Group

// Checksum returns what compute returns, which must depend on nothing but the
// text of question and the paths and contents of files. It remembers the answer,
// and computes it again only if a file's device, inode, size, modification time
// or change time differs.
func Checksum(question string, files []string, compute func() (string, error)) (string, error) {
	return checksumAt(time.Now(), question, files, compute)
}

func checksumAt(now time.Time, question string, files []string, compute func() (string, error)) (string, error) {
	entry, ok := entryOf(now, question, files)
	if !ok {
		return compute()
	}
	sum, err, _ := computing.Do(string(entry), func() (any, error) {
		if sum, ok := entry.Load(); ok {
			return string(sum), nil
		}
		sum, err := compute()
		if after, _ := entryOf(now, question, files); err == nil && after == entry {
			_ = entry.Store([]byte(sum))
		}
		return sum, err
	})
	return sum.(string), err
}

// entryOf names an entry after the files' stamps, if those can be relied on.
func entryOf(now time.Time, question string, files []string) (Entry, bool) {
	name := sha256.New()
	_, _ = fmt.Fprintf(name, "%q\n", question)
	for _, path := range files {
		stamp, err := stampOf(path)
		if err != nil || !stamp.settledAt(now) {
			return "", false
		}
		_, _ = fmt.Fprintf(name, "%q %d\n", path, stamp)
	}
	entry, err := Find("checksums", hex.EncodeToString(name.Sum(nil)))
	return entry, err == nil
}
