package normalize

import (
	"runshim/normalize/model"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

// A ReadCall is Terraform's request to refresh a resource, with upstream's answer.
type ReadCall struct {
	State, Fresh *model.Value
	// Private is that of upstream's answer, which has kept the record.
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
		if last := record.Load(call.Private).Record; last != nil {
			out.Private = record.Private{Record: r.refreshed(last, run.Next)}.Store(call.Private)
		}
		return out, nil
	})
	out.Doubt = err
	return out
}

// reading runs the rules on an object that upstream has read.
func (r Resource) reading(state, fresh *model.Value) *rule.Run {
	run := r.start(model.Change{Shape: r.typeShape(), State: state, Live: state, Next: fresh}, lists{}, nil)
	if state != fresh {
		run.Read()
	}
	return run
}

// refreshed returns the record after a refresh, or nil if it is of another object.
// A new list makes no diff and so no apply, which is why it is noted here.
func (r Resource) refreshed(last *record.Record, object *model.Value) *record.Record {
	if !last.IsOf(r.typeShape(), object) {
		return nil
	}
	out := last.WithLists(r.listsInFiles(object, object, object).blocks)
	out.Failed = false
	return out.Learning(r.typeShape(), object)
}
