package normalize

import (
	"errors"
	"slices"

	"runshim/normalize/explain"
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

// A PlanCall is Terraform's request for a plan, with upstream's answer.
type PlanCall struct {
	State *model.Value
	// Config is the configuration that upstream got. Where ignore_changes has put
	// the state's values in it, Written is the one that the user wrote.
	Config, Written *model.Value
	Private         []byte

	Planned        *model.Value
	PlannedPrivate []byte
	// Strict says that Terraform will refuse a plan that differs from the configuration.
	Strict bool
}

var errStrict = errors.New("this upstream version does not allow a plan to differ from the configuration")

// OnPlan removes the false diffs from upstream's plan.
func (r Resource) OnPlan(call PlanCall) Outcome {
	if call.Planned.IsNull() {
		return Outcome{}
	}
	config := call.Config
	if call.Written != nil {
		config = call.Written.KnownFrom(call.Config)
	}
	title := r.Title(call.State, config)
	// Under ignore_changes, a list counts whether it is written or live.
	l, err := r.listsOf(call.State, r.withAnnotationsOf(config, call.Config), call.Planned)
	if call.State.IsNull() {
		l = lists{}
	}
	if err != nil {
		return failed(title, nil, err)
	}
	out, err := recovering(func() (Outcome, error) { return r.plan(call, config, l), nil })
	if err == nil && call.Strict && len(out.Hits) > 0 {
		err, l.blocks = errStrict, slices.DeleteFunc(l.blocks, func(block owner.Block) bool {
			return !slices.ContainsFunc(out.Hits, func(hit explain.Hit) bool { return hit.Rule == block.Mode.String() })
		})
	}
	if err != nil {
		return failed(title, l.blocks, err)
	}
	if w := r.misplaced(config); w != (rule.Warning{}) {
		out.Warnings = append(out.Warnings, noticeOf(w, title))
	}
	return out
}

func (r Resource) plan(call PlanCall, config *model.Value, l lists) Outcome {
	run := r.start(model.Change{Shape: r.typeShape(), State: call.State, Live: call.State, Config: config, Next: call.Planned}, l, record.Load(call.Private).Record)
	if call.State.IsNull() {
		run.Create()
		return outcomeOf(run)
	}
	run.Plan()
	out := outcomeOf(run)
	for _, w := range run.Warnings() {
		out.Warnings = append(out.Warnings, noticeOf(w, r.Title(call.State)))
	}
	out.Replace = unknownInMapping(run)
	// Apply is not given the prior private data.
	if carried := (record.Private{Record: run.Memory.Record(), Unsent: run.Unsent}); !model.Identical(run.State, run.Next) {
		out.Private = carried.Store(call.PlannedPrivate)
	}
	return out
}

// unknownInMapping returns the labels and annotations of a domain mapping that the
// rules have made unknown. A mapping has no update, so a change to one replaces it.
func unknownInMapping(run *rule.Run) []model.Path {
	if !run.Shape.Mapping {
		return nil
	}
	var paths []model.Path
	for _, kind := range []string{model.Labels, model.Annotations} {
		if at := run.ResourceKeys(kind).All; !run.Next.At(at).IsKnown() && run.Upstream.At(at).IsKnown() {
			paths = append(paths, at)
		}
	}
	return paths
}
