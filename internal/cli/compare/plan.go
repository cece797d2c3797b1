package compare

import (
	"encoding/json"
	"slices"
	"strings"

	"runshim/normalize/explain"
)

// plan is the part of `show -json` that a comparison needs.
type plan struct {
	Changes []resourceChange `json:"resource_changes"`

	rules      map[string][]string // that fired, by resource address
	recordOnly map[string]bool     // by resource address
	warnings   []Warning
}

// runshim's own warnings are known by how their summaries start.
const (
	warningPrefix    = "runshim "
	recordOnlyPrefix = "runshim only saves its record"
)

func newPlan() plan { return plan{rules: map[string][]string{}, recordOnly: map[string]bool{}} }

// note keeps what one of runshim's warnings says of a resource. It drops the
// summary, which holds the resource's name.
func (p *plan) note(d diagnostic) {
	switch rules := explain.Rules(d.Summary, d.Detail); {
	case rules != nil:
		p.rules[d.Address] = append(p.rules[d.Address], rules...)
	case strings.HasPrefix(d.Summary, recordOnlyPrefix):
		p.recordOnly[d.Address] = true
	case strings.HasPrefix(d.Summary, warningPrefix) && d.Address != "":
		p.warnings = append(p.warnings, Warning{d.Address, d.Detail})
	}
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
