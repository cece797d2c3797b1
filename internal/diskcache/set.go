package diskcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/natefinch/atomic"
)

// largestSet is the size at which a set's file loses its older half. It holds about 16,000 digests.
const largestSet = 1 << 20

// A Digest is a SHA-256.
type Digest [sha256.Size]byte

func (d Digest) line() []byte { return append(hex.AppendEncode(nil, d[:]), '\n') }

// A Set is a file of digests, one on each line. Processes add to it by appending,
// so they need no lock. It needs no checksum either: a damaged line matches nothing.
type Set struct {
	path string
	// lines returns the file as it was when it was first needed.
	lines func() []byte
}

// OpenSet reads nothing yet. It fails if the user has no cache directory.
func OpenSet(folder, name string) (*Set, error) {
	entry, err := Find(folder, name)
	if err != nil {
		return nil, err
	}
	s := &Set{path: string(entry)}
	s.lines = sync.OnceValue(func() []byte { return s.newest(largestSet) })
	return s, nil
}

// Has reports whether the digest was in the file when Has was first called.
func (s *Set) Has(d Digest) bool { return bytes.Contains(s.lines(), d.line()) }

// Add appends digests, and drops the oldest ones if the file has grown too large.
func (s *Set) Add(digests []Digest) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	var lines []byte
	for _, d := range digests {
		lines = append(lines, d.line()...)
	}
	file, err := os.OpenFile(s.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, writeErr := file.Write(lines)
	info, statErr := file.Stat()
	if err := errors.Join(writeErr, statErr, file.Close()); err != nil || info.Size() <= largestSet {
		return err
	}
	prune(filepath.Dir(s.path))
	return atomic.WriteFile(s.path, bytes.NewReader(s.newest(largestSet/2)))
}

// newest returns at most the last size bytes of the file.
func (s *Set) newest(size int64) []byte {
	info, err := os.Stat(s.path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(s.path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-size), size))
	return data
}
