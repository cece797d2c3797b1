package normalize

import (
	"cmp"
	"errors"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// A PlanCall is Terraform's request for a plan, with upstream's answer.
type PlanCall struct {
	State *value.Value
	// Config is the configuration that upstream got. Where ignore_changes has put
	// the state's values in it, Written is the one that the user wrote.
	Config, Written *value.Value
	Private         []byte

	Planned        *value.Value
	PlannedPrivate []byte
	// Strict says that Terraform will refuse a plan that differs from the configuration.
	Strict bool
	// WantDrift asks for the Outcome's Drift, and makes the stop a warning.
	WantDrift bool
}

var errStrict = errors.New("this upstream version does not allow a plan to differ from the configuration")

// OnPlan removes the false diffs from upstream's plan, and keeps what the lists leave to others.
func (r Resource) OnPlan(call PlanCall) Outcome {
	if call.Planned.IsNull() {
		return Outcome{}
	}
	call.Written = cmp.Or(call.Written, call.Config).KnownFrom(call.Config)
	title := r.Title(call.State, call.Written)
	selection, err := r.setup().Select(call.State, call.Written, call.Config, call.Planned)
	if err != nil {
		return failed(title, true, err)
	}
	out, err := recovering(func() (Outcome, error) {
		if call.State.IsNull() {
			return r.planCreation(call, selection), nil
		}
		return r.planUpdate(call, selection)
	})
	switch {
	case err != nil:
		return failed(title, selection.Protects() && !call.State.IsNull(), err)
	case call.Strict && len(out.Hits) > 0 && out.Stop == nil:
		// Upstream's own plan will do, unless it undoes what a list has kept.
		return failed(title, slices.ContainsFunc(out.Hits, lists.Made), errStrict)
	}
	return out.about(title)
}

// A plan is upstream's plan of one resource while runshim works on it.
type plan struct {
	cloudrun.Draft
	keys  cloudrun.ContainerKeys
	lists lists.Selection
	rules rules.Set
	// beforeLists is Next as it was before the lists kept anything.
	beforeLists *value.Value
}

func (r Resource) startPlan(call PlanCall, selection lists.Selection) *plan {
	change := r.change(call.State, call.Written, call.Planned)
	change.AfterIgnoreChanges = call.Config
	p := &plan{lists: selection, rules: r.rules()}
	p.Change, p.keys = change.Paired(loadPrivate(call.Private).Record)
	return p
}

// planCreation also serves for a replacement. Terraform plans that as an update, and
// then as a creation with the first plan's private data.
func (r Resource) planCreation(call PlanCall, selection lists.Selection) Outcome {
	p := r.startPlan(call, selection)
	p.rules.Create(&p.Draft)

	out := outcomeOf(p.Draft)
	out.Warnings = cloudrun.Notices(lists.WarnOfMisplacedList(p.Change))
	out.Private = private{Intent: intent{Keys: p.keys, Lists: selection.ForRecord()}}.store(call.PlannedPrivate)
	return out.objecting(loadPrivate(call.Private).Intent.IfReplaced, call.WantDrift)
}

func (r Resource) planUpdate(call PlanCall, selection lists.Selection) (Outcome, error) {
	p := r.startPlan(call, selection)
	p.Decisions = selection.Decide(p.Change)
	if err := selection.CheckTwins(p.Change); err != nil {
		return Outcome{}, err
	}
	p.edit()
	withheld := p.withheldEdits()
	if mode := p.needsRecordSaved(withheld); mode != merge.Unlisted {
		// Terraform stores private data only with a change.
		p.Edit(mode.String(), cloudrun.Put(p.Shape.Version, value.Unknown()))
	}
	toUpdate, toReplacement := p.objections()

	out := outcomeOf(p.Draft)
	out.Replace = p.replacingPaths()
	out.Warnings = slices.Concat(p.warnings(), selection.Warnings(p.Change), p.rules.Warnings(p.Change))
	if !value.Identical(p.State, p.Next) || toReplacement != nil {
		// Apply is not given the prior private data.
		out.Private = private{p.LastWrite.Record(), p.intent(withheld, toReplacement)}.store(call.PlannedPrivate)
	}
	if call.WantDrift {
		out.Drift = p.drift()
	}
	return out.objecting(toUpdate, call.WantDrift), nil
}

// edit runs the rules and the lists.
func (p *plan) edit() {
	p.beforeLists = p.Next
	// Upstream may have left a value that is known only at apply out of its plan.
	if !value.Identical(p.State, p.Next) || !p.Config.IsWhollyKnown() {
		p.rules.Plan(rules.BeforeLists, &p.Draft)
		p.beforeLists = p.Next
		p.lists.Keep(&p.Draft)
		p.rules.Plan(rules.AfterLists, &p.Draft)
		p.lists.KeepOrder(&p.Draft) // of the entries that those rules have kept
		p.rules.Plan(rules.Last, &p.Draft)
	}
	if len(p.Hits) > 0 && value.Same(p.State, p.Next) {
		// Upstream's SDK does the same where it finds no change.
		p.Next = p.State
	}
	p.lists.PostponeIfOpen(&p.Draft)
}

// replacingPaths returns the labels and annotations of a domain mapping that the rules have
// made unknown. A mapping has no update, so a change to one replaces it.
func (p *plan) replacingPaths() []value.Path {
	var paths []value.Path
	for _, kind := range cloudrun.KeyKinds {
		if at := p.ResourceKeys(kind).All; p.Shape.Mapping && !p.Next.At(at).IsKnown() && p.Upstream.At(at).IsKnown() {
			paths = append(paths, at)
		}
	}
	return paths
}
