package record

import (
	"bytes"
	"encoding/json"

	"runshim/normalize/model"
)

const (
	// privateKey is the one key that runshim adds to a resource's private data.
	privateKey = "runshim"
	// formatVersion is the only version that this build reads.
	formatVersion = 1
)

// Private is what runshim keeps in a resource's private data.
type Private struct {
	*Record
	// Unsent goes from a plan to its apply, and is never in state. It holds, for
	// each rule, the paths whose planned value only keeps the plan quiet.
	Unsent map[string][]model.Path `json:"unsent,omitempty"`
}

type versioned struct {
	Version int `json:"version"`
	Private
}

// Load reads private data. A record that is unreadable, or of another version,
// counts as none.
func Load(private []byte) Private {
	var keys map[string]json.RawMessage
	var stored versioned
	if json.Unmarshal(private, &keys) != nil || json.Unmarshal(keys[privateKey], &stored) != nil || stored.Version != formatVersion {
		return Private{}
	}
	if stored.Record != nil && stored.Object == "" {
		stored.Record = nil
	}
	return stored.Private
}

// Store returns upstream's private data with p in place of what runshim had in
// it. Upstream's SDK keeps a JSON object there; anything else is left as it is.
func (p Private) Store(private []byte) []byte {
	var keys map[string]json.RawMessage
	if len(private) > 0 && json.Unmarshal(private, &keys) != nil {
		return private
	}
	var encoded json.RawMessage
	if p.Record != nil || len(p.Unsent) > 0 {
		encoded = mustMarshal(versioned{formatVersion, p})
	}
	switch {
	case bytes.Equal(encoded, keys[privateKey]):
		return private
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
