package status

import (
	"encoding/json"
	"slices"

	"github.com/tidwall/gjson"
)

// plan is the part of `show -json` that status needs.
type plan struct {
	Changes []resourceChange `json:"resource_changes"`
	// Drift leads from the saved state to the refreshed one, with which Changes start.
	Drift         []resourceChange  `json:"resource_drift"`
	Outputs       map[string]change `json:"output_changes"`
	Variables     map[string]struct{ Value json.RawMessage }
	Configuration struct {
		RootModule struct {
			Variables map[string]struct{ Sensitive bool }
		} `json:"root_module"`
	}
	PriorState struct {
		Values struct {
			RootModule stateModule `json:"root_module"`
		}
	} `json:"prior_state"`
}

// A stateModule also has the data sources, which have no change.
type stateModule struct {
	Resources []struct {
		Values json.RawMessage
		Marks  json.RawMessage `json:"sensitive_values"`
	}
	Children []stateModule `json:"child_modules"`
}

type resourceChange struct {
	Address, Mode, Type, Deposed string
	Change                       change
}

type change struct {
	Actions         []string
	Before, After   json.RawMessage
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
}

func (c change) before() marked { return newMarked(c.Before, c.BeforeSensitive) }
func (c change) after() marked  { return newMarked(c.After, c.AfterSensitive) }

func (c resourceChange) object() object {
	return object{c.Type, gjson.GetBytes(c.Change.Before, "id").Str}
}

func (c resourceChange) updates() bool  { return slices.Contains(c.Change.Actions, "update") }
func (c resourceChange) replaces() bool { return len(c.Change.Actions) > 1 }
