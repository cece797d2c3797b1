// Package normalize holds runshim's rules: pure functions on cty values.
//
// Every rule is one idea with its own test of sameness: where upstream's new
// value means the same as the prior one, keep the prior one. An unknown value
// equals nothing. Terraform plans again during apply and demands a compatible
// answer, so a rule that cannot decide because a value is unknown plans its
// target as unknown.
package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

// A Rule removes one kind of false diff.
type Rule struct {
	Name string
	// Summary is one line on what the rule keeps out of a plan.
	Summary string
	// Doc is Markdown on when the rule fires and what still shows.
	Doc string

	// plan edits upstream's planned state, read the state that upstream read or
	// applied, and apply what is about to be sent.
	plan, read, apply []step
}

// A step returns the edits that a change calls for. It sees the edits of the
// steps before it.
type step func(change) []edit

// An edit puts a value at a path. A null value removes a map's key.
type edit struct {
	at    cty.Path
	value cty.Value
}

// A change is a resource on its way from prior to next.
type change struct {
	shape  *shape
	ignore owner.List
	// prior holds the values to keep. Under an ignore list, Apply sets it to
	// the live object.
	prior cty.Value
	// config is null in Read.
	config cty.Value
	next   cty.Value
	// planTime is the prior state as the plan saw it.
	planTime cty.Value
	// live is the object as Apply read it, or else the prior state.
	live cty.Value
}

// rules run in this order: those that add or move list entries come before
// those that compare entries by position, and revision-name, which asks whether
// the template changes, after all that change it.
var rules = []Rule{
	cloudSQLMount,
	volumeOrder,
	envOrder,
	ignoreRule,
	quantities,
	serverDefaults,
	serverKeys,
	mappingLabels,
	mappingSpec,
	launchStage,
	clientMarks,
	deployLabels,
	containerName,
	revisionName,
	emptyValues,
}

// Rules returns every rule, in the order in which they run.
func Rules() []Rule { return slices.Clone(rules) }

// keep is the edit that puts the prior value at a path.
func (c change) keep(at cty.Path) edit { return edit{at, get(c.prior, at)} }

// postpone is the edit that leaves a path for the plan made during apply.
func (c change) postpone(at cty.Path) edit {
	return edit{at, cty.UnknownVal(get(c.next, at).Type())}
}

// keepUnconfigured keeps the prior value of each attribute that the
// configuration leaves empty.
func (c change) keepUnconfigured(paths ...cty.Path) []edit {
	var edits []edit
	for _, at := range paths {
		if isEmpty(get(c.config, at)) && !equivalent(get(c.prior, at), get(c.next, at)) {
			edits = append(edits, c.keep(at))
		}
	}
	return edits
}
