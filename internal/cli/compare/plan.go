package compare

import (
	"encoding/json"
	"regexp"
	"slices"

	"runshim/internal/cli/trial"
	"runshim/normalize"
	"runshim/normalize/explain"
)

// plan is the part of `show -json` that a comparison needs.
type plan struct {
	Changes []resourceChange `json:"resource_changes"`

	hits     []hit
	warnings []Warning
}

// A hit is a rule that fired on a resource.
type hit struct{ address, rule string }

// These match where a warning has the resource's name, which is a value.
var (
	title    = regexp.MustCompile(`^google_.*?: `)
	selector = regexp.MustCompile(`names = \[".*?"\]`)
)

// note keeps what one of runshim's warnings says of a resource.
func (p *plan) note(d trial.Diagnostic) {
	rules := explain.Rules(d.Summary, d.Detail)
	for _, rule := range rules {
		p.hits = append(p.hits, hit{d.Address, rule})
	}
	text := selector.ReplaceAllString(title.ReplaceAllString(d.Detail, ""), "names = [NAME]")
	switch {
	case rules != nil || !d.IsOwn() || !d.OnResource():
	case d.Summary == normalize.SavesRecordSummary: // the table says so
	case d.Summary == normalize.StopSummary:
		p.warnings = append(p.warnings, Warning{d.Address, "a plan through runshim stops here. " + text})
	default:
		p.warnings = append(p.warnings, Warning{d.Address, text})
	}
}

// rulesByAddress returns the rules that fired on each resource.
func (p plan) rulesByAddress() map[string][]string {
	rules := map[string][]string{}
	for _, h := range p.hits {
		rules[h.address] = append(rules[h.address], h.rule)
	}
	return rules
}

type resourceChange struct {
	Address  string
	Deposed  string
	Type     string
	Provider string `json:"provider_name"`
	Change   struct {
		Actions       []string
		Before, After json.RawMessage
		AfterUnknown  json.RawMessage `json:"after_unknown"`
	}
}

// Action is what a plan does to a resource.
type Action string

// The actions that a report treats specially. Others keep the CLI's word.
const (
	NoOp    Action = "no-op"
	Update  Action = "update"
	Replace Action = "replace"
)

func (c resourceChange) action() Action {
	switch len(c.Change.Actions) {
	case 0:
		return NoOp
	case 1:
		return Action(c.Change.Actions[0])
	default:
		return Replace
	}
}

// onlySavesRecord reports whether runshim has planned an update just to have the
// state saved. It then marks the object's version as unknown, and nothing else.
func (c resourceChange) onlySavesRecord(changes tally) bool {
	return slices.Contains(normalize.Types(), c.Type) && changes.total() == 1 && changes["etag"]+changes["metadata.resource_version"] == 1
}

func (c resourceChange) key() string {
	if c.Deposed != "" {
		return c.Address + " (deposed " + c.Deposed + ")"
	}
	return c.Address
}

func (p plan) updates() bool {
	return slices.ContainsFunc(p.Changes, func(c resourceChange) bool { return c.action() == Update })
}

// schemas is the part of `providers schema -json` that tells lists from sets.
type schemas struct {
	Providers map[string]struct {
		Resources map[string]blockType `json:"resource_schemas"`
	} `json:"provider_schemas"`
}

type blockType struct {
	Nesting string `json:"nesting_mode"`
	Block   struct {
		Blocks map[string]blockType `json:"block_types"`
	}
}

func (s schemas) of(c resourceChange) blockType { return s.Providers[c.Provider].Resources[c.Type] }
