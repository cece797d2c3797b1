package upstream

import (
	"crypto/sha256"
	"fmt"

	"runshim/internal/diskcache"
)

// An Answer is a request together with a reply to it, by their digest. The cache
// cannot give the reply. It can only confirm one that the caller already has.
type Answer diskcache.Digest

// AnswerOf returns the digest of a call, its request and a reply.
func AnswerOf(call string, request, reply []byte) Answer {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q %d\n", call, len(request))
	_, _ = hash.Write(request)
	_, _ = hash.Write(reply)
	return Answer(hash.Sum(nil))
}

// by returns what the cache holds once a binary has given the answer.
func (a Answer) by(binaryKey string) diskcache.Digest {
	return sha256.Sum256(append(a[:], binaryKey...))
}

// openAnswers returns the one set that all binaries share, so that its limit is the whole cache's.
func openAnswers() (*diskcache.Set, error) { return diskcache.OpenSet("answers", "given") }

// HasGiven reports whether the binary has given this answer before.
func (c *Cache) HasGiven(a Answer) bool {
	key, err := c.key()
	if err != nil {
		return false
	}
	given, err := c.given()
	return err == nil && given.Has(a.by(key))
}

// StoreGiven notes that the binary has given these answers.
func (c *Cache) StoreGiven(answers []Answer) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	given, err := c.given()
	if err != nil {
		return err
	}
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	var digests []diskcache.Digest
	for _, a := range answers {
		if !given.Has(a.by(key)) {
			digests = append(digests, a.by(key))
		}
	}
	return given.Add(digests)
}
