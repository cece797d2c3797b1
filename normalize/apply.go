package normalize

import (
	"errors"
	"fmt"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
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

// tries is how often an update is merged and sent before runshim gives up.
const tries = 5

var (
	errRestless = errors.New("it changed at every try")
	errGone     = errors.New("it no longer exists")
)

// OnApply has upstream make the plan's changes, and records the write. The update of a
// protected resource makes them to the live object, and changes nothing else.
func (r Resource) OnApply(call ApplyCall) Outcome {
	carried, title := loadPrivate(call.PlannedPrivate), r.Title(call.State, call.Config)
	selection, _ := r.setup().Select(call.State, call.Config, call.Planned, call.Planned) // the plan has reported a mistake
	protected := !call.State.IsNull() && selection.Protects()
	unwritten := private{Record: carried.Record}.store(call.PlannedPrivate)
	if carried.Intent.Refusal != nil {
		return Outcome{Value: call.State, Private: unwritten, Stop: carried.Intent.Refusal}.about(title)
	}
	a := &application{Resource: r, call: call, remote: call.Direct}
	out, err := recovering(func() (Outcome, error) {
		a.write = write{Change: r.change(call.State, call.Config, call.Planned).PairedAs(carried.Intent.Keys, carried.Record), intent: carried.Intent, protected: protected}
		switch {
		case call.State.IsNull():
			return a.create(), nil
		case onlySavesRecord(a.Change):
			return a.saveRecord(), nil
		case protected && !a.Shape.Mapping:
			return a.updateLive()
		}
		return a.update()
	})
	switch {
	case err == nil:
		return out.about(title)
	case a.written:
		return Outcome{Doubt: err}
	case !protected:
		call.Direct.Write(WriteRequest{Prior: call.State, Planned: call.Planned})
		return Outcome{Doubt: err}
	}
	out = failed(title, true, err)
	out.Value, out.Private = call.State, unwritten
	return out
}

// An application is an apply on its way to upstream.
type application struct {
	Resource
	write
	call   ApplyCall
	remote Remote
	// written says that upstream has been given the change, and found no conflict.
	written bool
}

// create sends a creation as it was planned.
func (a *application) create() Outcome {
	a.sent = a.Next
	return a.finish(nil, a.send(WriteRequest{Prior: a.call.State, Planned: a.call.Planned}))
}

// saveRecord is the update that writes nothing to Cloud Run.
func (a *application) saveRecord() Outcome {
	a.before, _ = a.readBefore(false) // without it, the plan's edits are planned again
	a.sent, a.applied = a.Next, a.State
	return Outcome{
		Value:    a.call.Planned.With(a.Shape.Version, a.State.At(a.Shape.Version)),
		Private:  private{Record: a.declared()}.store(a.call.PlannedPrivate),
		Warnings: cloudrun.Notices(a.warnOfMissedEdits()),
	}
}

// update sends the plan itself, as upstream alone would.
func (a *application) update() (Outcome, error) {
	if a.Shape.CanHaveRecord(a.State) {
		a.before, _ = a.readBefore(false) // it only serves the record
	}
	request, err := a.request(a.State)
	if err != nil {
		return Outcome{}, err
	}
	return a.finish(request.Hits, a.send(a.writeRequest(request))), nil
}

// updateLive makes the plan's changes to the live object, again if someone else writes in between.
func (a *application) updateLive() (Outcome, error) {
	a.remote = a.call.Conditional
	for range tries {
		var err error
		if a.before, err = a.readBefore(true); err != nil {
			return Outcome{}, fmt.Errorf("the live object cannot be read: %w", err)
		}
		request, err := a.request(a.before)
		if err != nil {
			return Outcome{}, err
		}
		if result := a.send(a.writeRequest(request)); !result.Conflict {
			return a.finish(request.Hits, result), nil
		}
	}
	return Outcome{}, errRestless
}

// request works out what to send, given the live object.
func (a *application) request(live *value.Value) (*cloudrun.Request, error) {
	request, err := a.Rebase(live, a.intent.Placeholders)
	if err != nil {
		return nil, err
	}
	request.Unsend(a.intent.Unsent)
	a.rules().Apply(request)
	request.InsistOnWrite()
	a.prior, a.sent = request.Prior, request.Next
	return request, nil
}

// writeRequest gives upstream the call's own values where they have not been altered.
func (a *application) writeRequest(request *cloudrun.Request) WriteRequest {
	w := WriteRequest{Prior: request.Prior, Planned: request.Next, Origins: request.Origins()}
	if w.Prior == a.State {
		w.Prior = a.call.State
	}
	if w.Planned == a.Next {
		w.Planned = a.call.Planned
	}
	return w
}

func (a *application) send(request WriteRequest) WriteResult {
	a.written = true // even if the write panics
	result := a.remote.Write(request)
	a.written = !result.Conflict
	return result
}

func (a *application) readBefore(needed bool) (*value.Value, error) {
	return a.readAs(a.Change, a.call.State, needed)
}

// readAs reads the object that a state stands for. It returns it with the order, the
// spelling and the keys of the change's State.
func (a *application) readAs(like cloudrun.Change, state *value.Value, needed bool) (*value.Value, error) {
	object, err := a.remote.Read(state, needed)
	switch {
	case err != nil:
		return nil, err
	case object.IsNull():
		return nil, errGone
	}
	return like.PairedWithState(a.reading(like.State, object).Next), nil
}

// finish returns the new state and the record.
func (a *application) finish(hits []explain.Hit, result WriteResult) Outcome {
	if result.State.IsNull() {
		return Outcome{}
	}
	// Positions must agree before they are compared.
	ordered := a.reading(a.sent, result.State)
	out := Outcome{Hits: slices.Concat(hits, ordered.Hits)}
	if a.sent != a.Next || len(ordered.Hits) > 0 {
		out.Value = asPlanned(a.Shape.Version, a.Next, a.sent, ordered.Next)
	}
	// Upstream's new state holds what was planned in a set, and after a failure everywhere.
	if a.applied = result.State; !a.Shape.Mapping {
		a.after, _ = a.readAs(a.change(a.sent, nil, a.sent), result.State, false) // without it, the next refresh tells
	}
	var next *record.Record
	if result.Failed {
		next = a.failed()
	} else {
		next, out.Warnings = a.succeeded()
	}
	out.Private = private{Record: next}.store(result.Private)
	return out
}
