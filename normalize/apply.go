package normalize

import (
	"errors"
	"fmt"
	"slices"

	"runshim/normalize/keep"
	"runshim/normalize/model"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

// An ApplyCall is Terraform's request to create or update a resource.
type ApplyCall struct {
	State, Config, Planned *model.Value
	PlannedPrivate         []byte

	// Read has upstream read the object that a state stands for. It returns null
	// if there is none.
	Read func(state *model.Value) (*model.Value, error)
	// Write has upstream apply a change. It is called at most once. If it is not,
	// the Outcome's Value and Private are the whole answer.
	Write func(prior, planned *model.Value) Written
}

// Written is upstream's answer to a write.
type Written struct {
	// State is nil if there is none that can be read.
	State   *model.Value
	Private []byte
	Failed  bool
}

// A write is an apply on its way to upstream and back. Its run's Next is what is sent.
type write struct {
	Resource
	*rule.Run
	call  ApplyCall
	lists lists
	// before is the object as it was read just before the write, or else the state.
	before *model.Value
}

// OnApply sends the plan, with the live value of each field that others own, and
// records the write.
func (r Resource) OnApply(call ApplyCall) Outcome {
	carried := record.Load(call.PlannedPrivate)
	l, err := r.listsOf(call.State, call.Config, call.Planned)
	change := model.Change{Shape: r.typeShape(), State: call.State, Live: call.State, Config: call.Config, Next: call.Planned}
	if err == nil && !call.State.IsNull() && keep.OnlySavesRecord(change) {
		return r.saveRecord(call, r.start(change, l, carried.Record), l)
	}
	var w write
	if err == nil {
		w, err = recovering(func() (write, error) { return r.prepare(call, change, l, carried) })
	}
	if err != nil {
		if call.State.IsNull() {
			l = lists{}
		}
		out := failed(r.Title(call.State, call.Config), l.blocks, err)
		if out.Stop == nil {
			call.Write(call.State, call.Planned)
		} else {
			out.Value, out.Private = call.State, record.Private{Record: carried.Record}.Store(call.PlannedPrivate)
		}
		return out
	}
	written := w.send()
	out, err := recovering(func() (Outcome, error) { return w.finish(written), nil })
	out.Doubt = err
	return out
}

// saveRecord answers an update that changes nothing else, without upstream.
func (r Resource) saveRecord(call ApplyCall, run *rule.Run, l lists) Outcome {
	version := r.typeShape().Version
	return Outcome{
		Value:   call.Planned.With(version, call.State.At(version), nil),
		Private: record.Private{Record: run.Memory.Declaring(call.State, l.blocks)}.Store(call.PlannedPrivate),
	}
}

// prepare works out what to send. A creation is sent as it was planned.
func (r Resource) prepare(call ApplyCall, change model.Change, l lists, carried record.Private) (write, error) {
	w := write{Resource: r, Run: r.start(change, l, carried.Record), call: call, lists: l}
	if w.before = w.State; call.State.IsNull() {
		return w, nil
	}
	if listed := w.Owners.Any(); listed || record.CanHave(change.Shape, call.State) {
		live, err := call.Read(call.State)
		if err == nil && live.IsNull() {
			err = errors.New("it no longer exists")
		}
		if err != nil && listed {
			return w, fmt.Errorf("the live object cannot be read: %w", err)
		}
		if err == nil {
			change.Live = r.reading(call.State, live).Next
			if w.before = change.Paired().Live; listed {
				w.Run = r.start(change, l, carried.Record)
			}
		}
	}
	w.Apply(carried.Unsent)
	return w, nil
}

// send hands upstream the call's own values where no rule has altered them.
func (w write) send() Written {
	prior, planned := w.call.State, w.call.Planned
	if w.Prior != nil && w.Prior != w.State {
		prior = w.Prior
	}
	if len(w.Hits) > 0 {
		planned = w.Next
	}
	return w.call.Write(prior, planned)
}

func (w write) finish(written Written) Outcome {
	if written.State.IsNull() {
		return Outcome{}
	}
	// Positions must agree before they are compared.
	ordered := w.reading(w.Next, written.State)
	state := asPlanned(w.Shape, w.Upstream, w.Next, ordered.Next)
	out := Outcome{Hits: slices.Concat(w.Hits, ordered.Hits)}
	if len(out.Hits) > 0 {
		out.Value = state
	}
	var next *record.Record
	switch {
	case written.Failed:
		next = w.Memory.Failing()
	case record.CanHave(w.Shape, written.State):
		next = w.recorded(written.State, state)
		out.Warnings = w.warnOfOtherWrite(written.State)
	}
	out.Private = record.Private{Record: next}.Store(written.Private)
	return out
}

// recorded returns the record of a write that succeeded. Applied is upstream's
// new state, and returned the one that Terraform gets.
func (w write) recorded(applied, returned *model.Value) *record.Record {
	next := w.Memory.Declaring(applied, w.lists.blocks)
	if w.Prior != nil && !slices.ContainsFunc(w.Shape.ChangedSettings(w.Prior, w.Next), func(at model.Path) bool { return !at.IsLocal() }) {
		// Upstream may not have written at all, and then a new generation is someone else's.
		return next
	}
	generation := w.Shape.Generation(applied)
	if generation != w.Shape.Generation(w.before)+1 {
		return next.Sending(w.Change.Change, w.before, 0)
	}
	next = next.Sending(w.Change.Change, w.before, generation)
	// For a set, upstream's new state holds what was planned and not what was stored.
	stored, err := w.call.Read(applied)
	if err != nil || stored.IsNull() {
		return next // the next refresh learns instead
	}
	return next.Learning(w.Shape, w.reading(returned, stored).Next)
}

// warnOfOtherWrite tells of a write that landed between runshim's read and
// upstream's last one. Upstream sends no precondition, and after a 429 it sends
// the same body again.
func (w write) warnOfOtherWrite(applied *model.Value) []Notice {
	if w.State.IsNull() || !w.Owners.Any() || w.Shape.Generation(applied) <= w.Shape.Generation(w.before)+1 {
		return nil
	}
	return []Notice{{
		"runshim: another write to " + w.Title(applied) + " may have been overwritten",
		"Someone else wrote to this resource while Terraform was updating it. If that write came first, the update " +
			"has overwritten it, listed fields included. Check what is live, and run that deploy again if it is missing.",
	}}
}
