package upstream

import (
	"crypto/sha256"
	"fmt"

	"runshim/internal/diskcache"
)

// A Validation is a request to validate a configuration, by its digest.
type Validation diskcache.Digest

// ValidationOf returns the digest of a call and its request.
func ValidationOf(call string, request []byte) Validation {
	hash := sha256.New()
	_, _ = fmt.Fprintf(hash, "%q\n", call)
	_, _ = hash.Write(request)
	return Validation(hash.Sum(nil))
}

// by returns what the cache holds once a binary has passed the validation.
func (v Validation) by(binaryKey string) diskcache.Digest {
	return sha256.Sum256(append(v[:], binaryKey...))
}

// openPassed returns the one set that all binaries share, so that its limit is the whole cache's.
func openPassed() (*diskcache.Set, error) { return diskcache.OpenSet("validations", "passed") }

// HasPassed reports whether the binary has answered a validation without a diagnostic before.
func (c *Cache) HasPassed(v Validation) bool {
	key, err := c.key()
	if err != nil {
		return false
	}
	passed, err := c.passed()
	return err == nil && passed.Has(v.by(key))
}

// StorePassed notes that the binary has answered these validations without a diagnostic.
func (c *Cache) StorePassed(validations []Validation) error {
	key, err := c.key()
	if err != nil {
		return err
	}
	passed, err := c.passed()
	if err != nil {
		return err
	}
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	var digests []diskcache.Digest
	for _, v := range validations {
		if !passed.Has(v.by(key)) {
			digests = append(digests, v.by(key))
		}
	}
	return passed.Add(digests)
}
