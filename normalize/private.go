package normalize

import (
	"bytes"
	"encoding/json"

	"runshim/normalize/record"
)

const (
	// privateKey is the one key that runshim adds to a resource's private data.
	privateKey = "runshim"
	// formatVersion is the only version that this build reads.
	formatVersion = 1
)

// private is what runshim keeps in a resource's private data.
type private struct {
	*record.Record
	// Earlier is kept for a protected resource, or a job whose token was cleared, until it has a record.
	Earlier *record.Earlier `json:"earlier,omitempty"`
	// Intent goes from a plan to its apply, and is never in state.
	Intent intent `json:"intent,omitzero"`
}

type versioned struct {
	Version int `json:"version"`
	private
}

// loadPrivate reads private data. A record that is unreadable, or of another version,
// counts as none.
func loadPrivate(data []byte) private {
	var keys map[string]json.RawMessage
	var stored versioned
	if json.Unmarshal(data, &keys) != nil || json.Unmarshal(keys[privateKey], &stored) != nil || stored.Version != formatVersion {
		return private{}
	}
	if stored.Record != nil && stored.Object == "" {
		stored.Record = nil
	}
	return stored.private
}

// store returns upstream's private data with p in place of what runshim had in
// it. Upstream's SDK keeps a JSON object there; anything else is left as it is.
func (p private) store(data []byte) []byte {
	var keys map[string]json.RawMessage
	if len(data) > 0 && json.Unmarshal(data, &keys) != nil {
		return data
	}
	var encoded json.RawMessage
	if p.Record != nil || p.Earlier != nil || !p.Intent.IsZero() {
		encoded = mustMarshal(versioned{formatVersion, p})
	}
	switch {
	case bytes.Equal(encoded, keys[privateKey]):
		return data
	case encoded == nil:
		delete(keys, privateKey)
	case keys == nil:
		keys = map[string]json.RawMessage{privateKey: encoded}
	default:
		keys[privateKey] = encoded
	}
	return mustMarshal(keys)
}

func mustMarshal[T versioned | map[string]json.RawMessage](v T) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // both types hold only what JSON can
	}
	return data
}
