package tfcli

import "encoding/json"

// A Plan is the part of `show -json` that runshim reads. It holds secrets.
type Plan struct {
	Changes []ResourceChange `json:"resource_changes"`
	// Drift leads from the saved state to the refreshed one, with which Changes start.
	Drift         []ResourceChange  `json:"resource_drift"`
	Outputs       map[string]Change `json:"output_changes"`
	Variables     map[string]struct{ Value json.RawMessage }
	Configuration struct {
		RootModule struct {
			Variables map[string]struct{ Sensitive bool }
		} `json:"root_module"`
	}
	PriorState struct {
		Values struct {
			RootModule StateModule `json:"root_module"`
		}
	} `json:"prior_state"`
}

// A StateModule is a module in a state. It also has the data sources, which have no change.
type StateModule struct {
	Resources []struct {
		Values json.RawMessage
		Marks  json.RawMessage `json:"sensitive_values"`
	}
	Children []StateModule `json:"child_modules"`
}

// A ResourceChange is what a plan does to one instance of a resource.
type ResourceChange struct {
	Address, Mode, Type, Deposed string
	Provider                     string `json:"provider_name"`
	ActionReason                 string `json:"action_reason"`
	Change                       Change
}

// A Change is a value before and after. Each set of marks has the value's shape, and is true where it applies.
type Change struct {
	Actions         []string
	Before, After   json.RawMessage
	AfterUnknown    json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
}

// An Action is what a plan does to a resource.
type Action string

// The actions that runshim treats specially. Others keep the CLI's word.
const (
	NoOp    Action = "no-op"
	Update  Action = "update"
	Replace Action = "replace"
	Delete  Action = "delete"
)

// Action returns the change's actions as one word.
func (c ResourceChange) Action() Action {
	switch len(c.Change.Actions) {
	case 0:
		return NoOp
	case 1:
		return Action(c.Change.Actions[0])
	default:
		return Replace
	}
}

// IsTainted reports whether the change replaces a tainted resource.
func (c ResourceChange) IsTainted() bool { return c.ActionReason == "replace_because_tainted" }

// Schemas is the part of `providers schema -json` that tells lists from sets.
type Schemas struct {
	Providers map[string]struct {
		Resources map[string]BlockType `json:"resource_schemas"`
	} `json:"provider_schemas"`
}

// A BlockType is the schema of a resource, or of a block in one.
type BlockType struct {
	Nesting string `json:"nesting_mode"`
	Block   struct {
		Blocks map[string]BlockType `json:"block_types"`
	}
}

// Of returns the schema of a change's resource.
func (s Schemas) Of(c ResourceChange) BlockType { return s.Providers[c.Provider].Resources[c.Type] }
