package compare

import (
	"regexp"
	"slices"

	"runshim/internal/tfcli"
	"runshim/normalize"
	"runshim/normalize/explain"
)

// A plan is one side of a comparison, with what runshim said while it was made.
type plan struct {
	tfcli.Plan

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
func (p *plan) note(d tfcli.Diagnostic) {
	rules := explain.Rules(d.Summary, d.Detail)
	for _, rule := range rules {
		p.hits = append(p.hits, hit{d.Address, rule})
	}
	text := selector.ReplaceAllString(title.ReplaceAllString(d.Detail, ""), "names = [NAME]")
	switch {
	case rules != nil || !d.IsOwn() || !d.OnResource():
	case d.Summary == normalize.SavesRecordSummary: // the table says so
	case d.Summary == normalize.StopSummary || d.Summary == normalize.UntrustedSummary:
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

// onlySavesRecord reports whether runshim has planned an update just to have the
// state saved. It then marks the object's version as unknown, and nothing else.
func onlySavesRecord(c tfcli.ResourceChange, changes tally) bool {
	return slices.Contains(normalize.Types(), c.Type) && changes.total() == 1 && changes["etag"]+changes["metadata.resource_version"] == 1
}

func keyOf(c tfcli.ResourceChange) string {
	if c.Deposed != "" {
		return c.Address + " (deposed " + c.Deposed + ")"
	}
	return c.Address
}

func (p plan) updates() bool {
	return slices.ContainsFunc(p.Changes, func(c tfcli.ResourceChange) bool { return c.Action() == tfcli.Update })
}
