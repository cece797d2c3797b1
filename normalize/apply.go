package normalize

import (
	"errors"
	"fmt"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// An ApplyCall is Terraform's request to create or update a resource.
type ApplyCall struct {
	State, Config, Planned *value.Value
	PlannedPrivate         []byte

	// Direct is upstream's own way to Cloud Run. Conditional is the way for the update
	// of a protected resource: its Write goes through only while the object is as its
	// latest Read found it.
	Direct, Conditional Remote
}

// A Remote reads and writes one object through upstream.
type Remote struct {
	// Read has upstream read the object that a state stands for. It returns null if
	// there is none. Unless the reading is needed, it gives up after a short time.
	Read func(state *value.Value, needed bool) (*value.Value, error)
	// Write has upstream apply a change. It is called again only after a conflict. If it
	// is not called, or ends in a conflict, the Outcome's Value and Private are the whole answer.
	Write func(WriteRequest) WriteResult
}

// A WriteRequest is a change for upstream to apply.
type WriteRequest struct {
	Prior, Planned *value.Value
	// Origins holds, for each container that is sent, its position in the object that
	// was last read, or value.Unpaired if it is new.
	Origins []int
}

// A WriteResult is upstream's answer to a write.
type WriteResult struct {
	// State is nil if there is none that can be read.
	State   *value.Value
	Private []byte
	Failed  bool
	// Conflict says that the object had changed since it was read, and nothing was written.
	Conflict bool
}

// An update is an apply on its way to upstream. Its run's Next is what is sent.
type update struct {
	*cloudrun.Run
	// before is the object as it was read just before the write, or nil.
	before    *value.Value
	objection *cloudrun.Objection
}

// OnApply merges the live object into the plan, by the plan's decisions. It then
// has upstream write that, and records the write.
func (r Resource) OnApply(call ApplyCall) Outcome {
	carried, title := loadPrivate(call.PlannedPrivate), r.Title(call.State, call.Config)
	unwritten := func(state *value.Value, last *record.Record, stop *Notice) Outcome {
		return Outcome{Value: state, Private: private{Record: last}.store(call.PlannedPrivate), Stop: stop}
	}
	u, err := recovering(func() (update, error) {
		change := r.change(call.State, call.Config, call.Planned)
		if carried.Intent.IsZero() {
			// The plan had nothing to hand on, or upstream's private data had no room for it.
			lists, err := r.setup().ListsOf(call.State, call.Config, call.Config, call.Planned)
			if err != nil {
				return update{}, err
			}
			carried.Intent = cloudrun.IntentOf(change, lists)
		}
		return r.prepare(call, change, carried)
	})
	switch {
	case err != nil:
		out := r.failed(title, carried.Intent.ModesAtStake(), err)
		if out.Stop != nil {
			return unwritten(call.State, carried.Record, out.Stop)
		}
		call.Direct.Write(WriteRequest{Prior: call.State, Planned: call.Planned})
		return out
	case u.objection != nil:
		return unwritten(call.State, carried.Record, &about(title, u.objection.Notice)[0])
	case u.OnlySavesRecord():
		return unwritten(call.Planned.With(u.Shape.Version, call.State.At(u.Shape.Version)), u.Saved(u.before), nil)
	}
	// Upstream gets the call's own values where no rule has altered them.
	prior, planned := call.State, call.Planned
	if u.Prior != nil && u.Prior != u.State {
		prior = u.Prior
	}
	if len(u.Hits) > 0 {
		planned = u.Next
	}
	result := call.Direct.Write(WriteRequest{Prior: prior, Planned: planned})
	out, err := recovering(func() (Outcome, error) { return r.finish(call, u, result), nil })
	out.Doubt, out.Warnings = err, about(title, out.Warnings...)
	return out
}

// prepare works out what to send. A creation is sent as it was planned.
func (r Resource) prepare(call ApplyCall, change cloudrun.Change, carried private) (update, error) {
	u := update{Run: cloudrun.Resume(r.rules(), change, carried.Record, carried.Intent)}
	if call.State.IsNull() {
		return u, nil
	}
	if needed := carried.Intent.NeedsLiveObject(); needed || u.CanHaveRecord() {
		var err error
		if u.before, err = r.readLive(call, call.State, call.State, needed); err != nil && needed {
			return u, fmt.Errorf("the live object cannot be read: %w", err)
		}
	}
	if u.OnlySavesRecord() {
		return u, nil
	}
	u.objection = u.LateObjection(u.before)
	return u, u.Apply(u.before)
}

// readLive returns the object in the order and spelling of like.
func (r Resource) readLive(call ApplyCall, state, like *value.Value, needed bool) (*value.Value, error) {
	object, err := call.Direct.Read(state, needed)
	switch {
	case err != nil:
		return nil, err
	case object.IsNull():
		return nil, errors.New("it no longer exists")
	}
	return r.reading(like, object).Next, nil
}

func (r Resource) finish(call ApplyCall, u update, result WriteResult) Outcome {
	if result.State.IsNull() {
		return Outcome{}
	}
	// Positions must agree before they are compared.
	ordered := r.reading(u.Next, result.State)
	state := asPlanned(u.Shape.Version, u.Upstream, u.Next, ordered.Next)
	out := Outcome{Hits: slices.Concat(u.Hits, ordered.Hits)}
	if len(out.Hits) > 0 {
		out.Value = state
	}
	// Upstream's new state holds what was planned in a set, and after a failure everywhere.
	w := cloudrun.Readings{Before: u.before, Applied: result.State}
	if !u.Shape.Mapping {
		w.Stored, _ = r.readLive(call, result.State, state, false) // without it, the next refresh tells
	}
	var next *record.Record
	if result.Failed {
		next = u.Failed(w)
	} else {
		next, out.Warnings = u.Recorded(w)
	}
	out.Private = private{Record: next}.store(result.Private)
	return out
}
