package normalize

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// A ReadCall is Terraform's request to refresh a resource, with upstream's answer.
type ReadCall struct {
	State, Fresh *value.Value
	// Private is the private data of upstream's answer, which still holds the record.
	Private []byte
}

// OnRead returns the fresh object in the state's order and spelling, and brings
// the record up to date. It hides no value, since the next update would delete
// what it hid.
func (r Resource) OnRead(call ReadCall) Outcome {
	if call.State.IsNull() || call.Fresh.IsNull() {
		return Outcome{}
	}
	out, err := recovering(func() (Outcome, error) {
		run := r.reading(call.State, call.Fresh)
		out := outcomeOf(run)
		if last := loadPrivate(call.Private).Record; last != nil {
			out.Private = private{Record: run.Refreshed(last, r.setup().Selecting(run.Next))}.store(call.Private)
		}
		return out, nil
	})
	out.Doubt = err
	return out
}

// reading runs the rules on an object that upstream has read.
func (r Resource) reading(state, fresh *value.Value) *cloudrun.Run {
	run := cloudrun.Start(r.rules(), r.change(state, nil, fresh), nil)
	if state != fresh {
		run.Read()
	}
	return run
}
