package carry

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
)

// settings returns what the pin knows of some JSON, as sorted lines of path and value.
// It leaves out zeros, which upstream may send and Cloud Run does not return.
func settings(schema cty.Type, json gjson.Result) []string {
	var lines []string
	json.ForEach(func(key, part gjson.Result) bool {
		partSchema := schema
		if json.IsObject() && schema.IsObjectType() {
			partSchema = attributeType(schema, key.Str)
		}
		switch {
		case partSchema == cty.NilType:
		case part.Type == gjson.JSON:
			for _, line := range settings(partSchema, part) {
				lines = append(lines, key.Str+"."+line)
			}
		case !isZero(part):
			lines = append(lines, fmt.Sprintf("%s=%q", key.Str, part.String()))
		}
		return true
	})
	slices.Sort(lines)
	return lines
}

func isZero(json gjson.Result) bool {
	switch json.Type {
	case gjson.JSON:
		return len(json.Array()) == 0 || json.IsObject() && len(json.Map()) == 0
	case gjson.String:
		return json.Str == ""
	}
	return json.Float() == 0
}

func (at place) holdsKnownSetting() bool { return len(settings(at.schema, at.live)) > 0 }

func (at place) isWhollyUnknown() bool { return !isZero(at.live) && !at.holdsKnownSetting() }

// isChanged reports whether upstream sent other settings than the live ones that it knows.
// A new block counts even if it is empty, as `empty_dir {}` chooses a volume's kind.
func (at place) isChanged() bool {
	for name, sent := range at.sent.Map() {
		if sent.IsObject() && !at.child(name).live.IsObject() {
			return true
		}
	}
	return !slices.Equal(settings(at.schema, at.live), settings(at.schema, at.sent))
}

// pairEntries returns, for each entry of a list that is sent, the position of the same
// entry in the live list, or -1. Entries that are alike in all that the pin knows pair
// first, then those with the same identity.
func (at place) pairEntries() []int {
	keys := []func(gjson.Result) string{func(entry gjson.Result) string { return strings.Join(settings(at.schema, entry), "\n") }}
	for _, fields := range identities[at.name] {
		keys = append(keys, func(entry gjson.Result) string { return at.identityOf(entry, fields) })
	}
	live, sent := at.live.Array(), at.sent.Array()
	origins, isTaken := slices.Repeat([]int{-1}, len(sent)), make([]bool, len(live))
	for _, keyOf := range keys {
		free := map[string][]int{}
		for i, entry := range live {
			if !isTaken[i] {
				key := keyOf(entry)
				free[key] = append(free[key], i)
			}
		}
		for i, entry := range sent {
			if origins[i] >= 0 {
				continue
			}
			if key := keyOf(entry); key != "" && len(free[key]) > 0 {
				origins[i], free[key] = free[key][0], free[key][1:]
				isTaken[origins[i]] = true
			}
		}
	}
	return origins
}

// identityOf returns those of an entry's fields that the pin knows, as text.
func (at place) identityOf(entry gjson.Result, fields []string) string {
	var identity string
	for _, name := range fields {
		if json := entry.Get(name); attributeType(at.schema, name) != cty.NilType && !isZero(json) {
			identity += fmt.Sprintf("%s=%q", name, json.String())
		}
	}
	return identity
}
