package normalize

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
	"runshim/normalize/record"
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
		read := r.reading(call.State, call.Fresh)
		// An annotation with a mistake is the plan's to report.
		selection, _ := r.setup().Select(read.Next, read.Next, read.Next, read.Next)
		selection.KeepContainersInPlace(&read)
		out, stored := outcomeOf(read), loadPrivate(call.Private)
		if stored.Record != nil {
			stored.Record = refreshed(stored.Record, read.Change, selection)
		}
		if stored.Record == nil && (selection.Protects() && !read.Shape.Mapping || read.LosesToken()) {
			stored.Earlier = read.NoteChanges(stored.Earlier)
		}
		out.Private = private{Record: stored.Record, Earlier: stored.Earlier}.store(call.Private)
		return out, nil
	})
	out.Doubt = err
	return out
}

// reading runs the rules on an object that upstream has read.
func (r Resource) reading(state, fresh *value.Value) cloudrun.Draft {
	var read cloudrun.Draft
	if read.Change, _ = r.change(state, nil, fresh).Paired(nil); state != fresh {
		r.rules().Read(&read)
	}
	return read
}

// refreshed returns the record after a refresh, or nil if it is of another object.
// A new list makes no diff, and so no apply that could record it. It is noted here, but
// only beside a change to the object: Terraform counts a change to the record alone as drift.
func refreshed(last *record.Record, read cloudrun.Change, selection lists.Selection) *record.Record {
	object := read.Shape.Object(read.Next)
	if !last.IsOf(object) {
		return nil
	}
	paired := cloudrun.Change{Shape: read.Shape, State: read.Next}.PairedRecord(last)
	next := paired.Confirming(object).Learning(object).Renamed(read.Shape.Containers(), last.Containers)
	if next.Failed = false; !value.Identical(read.State, read.Next) {
		next = next.WithLists(selection.ForRecord())
	}
	return next
}
