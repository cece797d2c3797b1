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
	// WantDrift asks for the Outcome's Drift.
	WantDrift bool
	Stopping  Stopping

	// Tainted is, for a creation, the object of that name which state still has. Terraform
	// plans the replacement of a tainted resource as if there were none.
	Tainted *Existing
}

// An Existing object is one in Terraform's state.
type Existing struct {
	State   *value.Value
	Private []byte
}

// Stopping says when the stop's error comes.
type Stopping int

const (
	// StopsPlan fails the plan.
	StopsPlan Stopping = iota
	// StopsApply fails only its apply, for a command of which some plans are never applied.
	StopsApply
	// WarnsAndStopsApply also gives the error's text as a warning on the plan.
	WarnsAndStopsApply
)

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
			return r.planCreation(call, selection)
		}
		return r.planUpdate(call, selection)
	})
	switch {
	case err != nil:
		return failed(title, selection.Protects() && (!call.State.IsNull() || call.Tainted != nil), err)
	case call.Strict && len(out.Hits) > 0 && out.Stop == nil:
		// Upstream's own plan will do, unless it undoes what a list has kept.
		return failed(title, slices.ContainsFunc(out.Hits, lists.Made), errStrict)
	}
	return out.about(title)
}

// A plan is upstream's plan of one resource while runshim works on it.
type plan struct {
	cloudrun.Draft
	keys          cloudrun.ContainerKeys
	lists         lists.Selection
	rules         rules.Set
	trustedImages []string
	// beforeLists is Next as it was before the lists kept anything.
	beforeLists *value.Value
}

// decide pairs the containers, and says whose value each listed path gets.
func (r Resource) decide(call PlanCall, selection lists.Selection) (*plan, error) {
	stored, change := loadPrivate(call.Private), r.change(call.State, call.Written, call.Planned)
	change.AfterIgnoreChanges = call.Config
	p := &plan{lists: selection, rules: r.rules(), trustedImages: r.TrustedImages}
	p.Change, p.keys = change.Paired(stored.Record)
	if p.LastWrite.Record() == nil {
		p.Clues = cloudrun.Clues{Marks: selection.Protects() && rules.BearsDeployMarks(p.Change), Earlier: stored.Earlier}
	}
	p.Decisions = selection.Decide(p.Change)
	return p, selection.CheckTwins(p.Change)
}

// planCreation also serves for the second half of a replacement.
func (r Resource) planCreation(call PlanCall, selection lists.Selection) (Outcome, error) {
	replaced := loadPrivate(call.Private).Intent
	var drift []Drift
	if call.Tainted != nil && (selection.Protects() || call.WantDrift) {
		old := call
		old.State, old.Private = call.Tainted.State, call.Tainted.Private
		p, err := r.decide(old, selection)
		if err != nil {
			return Outcome{}, err
		}
		if selection.Protects() {
			replaced = intent{Replaces: true, IfReplaced: p.objectionToReplacement(tainted)}
		}
		if call.WantDrift {
			drift = p.driftOfTainted()
		}
	}
	change, keys := r.change(call.State, call.Written, call.Planned).Paired(nil)
	draft := cloudrun.Draft{Change: change}
	r.rules().Create(&draft)

	out := outcomeOf(draft)
	out.Drift = drift
	out.Warnings = cloudrun.Notices(lists.WarnOfMisplacedList(change))
	next := intent{Keys: keys, Lists: selection.ForRecord(), Replaces: replaced.Replaces, Refusal: replaced.IfReplaced}
	out.Private = private{Intent: next}.store(call.PlannedPrivate)
	return out.objecting(next.Refusal, call.Stopping), nil
}

func (r Resource) planUpdate(call PlanCall, selection lists.Selection) (Outcome, error) {
	p, err := r.decide(call, selection)
	if err != nil {
		return Outcome{}, err
	}
	p.edit()
	withheld := p.withheldEdits()
	if mode := p.needsRecordSaved(withheld); mode != merge.Unlisted {
		// Terraform stores private data only with a change.
		p.Edit(mode.String(), cloudrun.Put(p.Shape.Version, value.Unknown()))
	}

	var next private
	if !value.Identical(p.State, p.Next) {
		// Apply is not given the prior private data.
		next = private{Record: p.LastWrite.Record(), Intent: p.intent(withheld)}
	}
	if selection.Protects() && !p.Shape.Mapping {
		next.Intent.Replaces, next.Intent.IfReplaced, next.Intent.Refusal = true, p.objectionToReplacement(replacement), p.objection()
	}

	out := outcomeOf(p.Draft)
	out.Replace = p.replacingPaths()
	out.Warnings = slices.Concat(p.warnings(), selection.Warnings(p.Change), p.rules.Warnings(p.Change))
	if next.Record != nil || !next.Intent.IsZero() {
		out.Private = next.store(call.PlannedPrivate)
	}
	if call.WantDrift {
		out.Drift = p.drift()
	}
	return out.objecting(next.Intent.Refusal, call.Stopping), nil
}

// edit runs the rules and the lists.
func (p *plan) edit() {
	// Upstream may have left a value that is known only at apply out of its plan.
	mayChange := !value.Identical(p.State, p.Next) || !p.Config.IsWhollyKnown()
	if mayChange {
		p.rules.Plan(rules.BeforeLists, &p.Draft)
	}
	p.beforeLists = p.Next
	if mayChange {
		p.lists.Keep(&p.Draft)
	}
	if p.rules.Plan(rules.Always, &p.Draft); mayChange || len(p.Hits) > 0 {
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
