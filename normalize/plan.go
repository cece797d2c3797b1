package normalize

import (
	"errors"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
	"runshim/normalize/merge"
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

// OnPlan removes the false diffs from upstream's plan, and decides what its apply keeps.
func (r Resource) OnPlan(call PlanCall) Outcome {
	if call.Planned.IsNull() {
		return Outcome{}
	}
	config := call.Config
	if call.Written != nil {
		config = call.Written.KnownFrom(call.Config)
	}
	title := r.Title(call.State, config)
	lists, err := r.setup().ListsOf(call.State, config, call.Config, call.Planned)
	if err != nil {
		return r.failed(title, nil, err)
	}
	out, err := recovering(func() (Outcome, error) { return r.plan(call, config, lists) })
	atStake := lists.Selected
	if err == nil && call.Strict && len(out.Hits) > 0 {
		err, atStake = errStrict, slices.DeleteFunc(atStake, func(list merge.List) bool {
			return !slices.ContainsFunc(out.Hits, func(hit explain.Hit) bool { return hit.Rule == list.Mode.String() })
		})
	}
	switch {
	case err != nil && call.State.IsNull():
		return Outcome{Doubt: err}
	case err != nil:
		return r.failed(title, cloudrun.ModesAtStake(atStake), err)
	}
	return out
}

func (r Resource) plan(call PlanCall, config *value.Value, lists cloudrun.Lists) (Outcome, error) {
	prior, change := loadPrivate(call.Private), r.change(call.State, config, call.Planned)
	run := cloudrun.Start(r.rules(), change, prior.Record)
	var intent cloudrun.Intent
	var warnings []Notice
	var objection *cloudrun.Objection
	if call.State.IsNull() {
		// Terraform plans a replacement as an update, and then as a creation with that plan's private data.
		intent, objection = run.Create(lists), prior.Intent.IfReplaced
	} else {
		var err error
		if intent, err = run.Plan(lists, call.Config); err != nil {
			return Outcome{}, err
		}
		warnings, objection = run.Warnings(), run.Objection()
	}
	out, title := outcomeOf(run), r.Title(call.State, config)
	if misplaced := run.WarnOfMisplacedList(); misplaced != nil {
		warnings = append(warnings, *misplaced)
	}
	if objection != nil && objection.Stops && !call.WantDrift {
		out.Stop = &about(title, objection.Notice)[0]
	} else if objection != nil {
		warnings = append(warnings, objection.Notice)
	}
	out.Warnings, out.Replace = about(title, warnings...), run.Replaces()
	// Apply is not given the prior private data.
	if !value.Identical(run.State, run.Next) || intent.IfReplaced != nil {
		out.Private = private{run.LastWrite.Record(), intent}.store(call.PlannedPrivate)
	}
	if call.WantDrift && !call.State.IsNull() {
		unlisted := cloudrun.Start(r.rules(), change, prior.Record)
		_, err := unlisted.Plan(cloudrun.Lists{}, call.Config)
		out.Drift = run.Drift(unlisted.Next)
		return out, err
	}
	return out, nil
}
