// Package normalize edits upstream's answers about a Cloud Run resource. It has one
// method for each call that Terraform makes: OnPlan, OnRead and OnApply.
// docs/architecture.md says how its packages fit together.
package normalize

import (
	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// A Rule removes one kind of false diff.
type Rule = rules.Rule

// allRules is a variable so that tests can put a faulty rule in it.
var allRules = rules.All()

// Rules returns every rule, and each other thing that disable can switch off.
func Rules() []Rule { return rules.All() }

// Proxy is the name by which disable switches the proxy for writes off.
const Proxy = rules.Proxy

// Types returns the resource types that the rules apply to, sorted.
func Types() []string { return cloudrun.Types() }

// A Resource is what is known of a resource besides its values. The first fields are
// those of lists.Setup.
type Resource struct {
	Type     string
	Lists    []merge.List
	Disabled []string
	HasBlock bool
	Pinned   map[string]cty.Type

	// TrustedImages holds the patterns of trusted_images. It is nil if that is not set.
	TrustedImages []string
	// Outputs are the attributes that only the server sets: see cloudrun.ShapeOf.
	Outputs []string
}

func (r Resource) setup() lists.Setup {
	return lists.Setup{Type: r.Type, Lists: r.Lists, Disabled: r.Disabled, HasBlock: r.HasBlock, Pinned: r.Pinned}
}

// rules returns the rules that are switched on.
func (r Resource) rules() rules.Set { return allRules.Without(r.Disabled) }

func (r Resource) change(state, config, next *value.Value) cloudrun.Change {
	return cloudrun.Change{Shape: cloudrun.ShapeOf(r.Type, r.Outputs), State: state, Config: config, Next: next}
}
