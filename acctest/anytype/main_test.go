package anytype

import (
	"encoding/json"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"runshim/acctest/machine"
	"runshim/acctest/rig"
	rt "runshim/internal/repotest"
)

func TestMain(m *testing.M) { machine.Main(m) }

// An object is one of JSON, in a configuration, a state or an API's reply.
type object = map[string]any

// A root is a root module.
type root struct{ machine.Machine }

func newRoot(t *testing.T, setup rig.Setup) root {
	t.Helper()
	return root{machine.New(t, setup, nil)}
}

func (r root) write(name, content string) {
	r.T.Helper()
	rt.Must(r.T, r.Write(name, content))
}

func (r root) writeJSON(name string, content object) {
	r.T.Helper()
	text, err := json.Marshal(content)
	rt.Must(r.T, err)
	r.write(name, string(text))
}

// fails requires a command through runshim to fail with these texts, however the CLI wraps them.
func (r root) fails(args []string, texts ...string) {
	r.T.Helper()
	rt.Contains(r.T, r.On(rig.Runshim).TF(1, args...).Unwrapped(), texts...)
}

// changes returns those of the plan in the file tfplan, by address.
func (r root) changes(route rig.Route) map[string]*tfjson.Change {
	r.T.Helper()
	var plan tfjson.Plan
	rt.Must(r.T, json.Unmarshal([]byte(r.On(route).TF(0, "show", "-json", "tfplan").Stdout), &plan))
	changes := map[string]*tfjson.Change{}
	for _, resource := range plan.ResourceChanges {
		changes[resource.Address] = resource.Change
	}
	return changes
}

// A stored is a resource in a state that a test writes.
type stored struct {
	resourceType, name string
	schemaVersion      uint64
	tainted            bool
	attributes         object
}

func (r root) writeState(resources ...stored) {
	r.T.Helper()
	var entries []object
	for _, s := range resources {
		instance := object{"schema_version": s.schemaVersion, "attributes": s.attributes}
		if s.tainted {
			instance["status"] = "tainted"
		}
		entries = append(entries, object{
			"mode": "managed", "type": s.resourceType, "name": s.name, "instances": []object{instance},
			"provider": `provider["` + r.Registry() + `/hashicorp/google"]`,
		})
	}
	r.writeJSON("terraform.tfstate", object{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "test", "resources": entries})
}
