package normalize

import (
	"cmp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/record"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// A write is one creation or update, with all that is known of the object around it.
type write struct {
	// Change is as it was planned.
	cloudrun.Change
	intent    intent
	protected bool
	// prior and sent are what upstream was given, and applied is its new state.
	prior, sent, applied *value.Value
	// before and after are runshim's own readings, and either may be nil. They have the
	// keys of State and of sent.
	before, after *value.Value
}

// lastKnown returns the latest that is known of the object before the write.
func (w write) lastKnown() record.Object { return w.Shape.Object(cmp.Or(w.before, w.State)) }

// missedEdits returns the edits that the plan took to be live already, and that are not.
// They are not recorded as made, and so are planned again.
func (w write) missedEdits() []value.Path {
	if len(w.intent.Presumed) == 0 {
		return nil
	}
	state, live := w.Shape.Settings(w.State), w.Shape.Settings(w.before)
	return slices.DeleteFunc(w.LastWrite.EditedPaths(live), func(at value.Path) bool {
		return !slices.Contains(w.intent.Presumed, at.String()) || w.before != nil && value.Same(state.At(at), live.At(at))
	})
}

// madeEdits returns the user's edits that the write makes.
func (w write) madeEdits() record.Edits {
	edits := w.LastWrite.Edits()
	for _, path := range w.intent.Withheld {
		delete(edits, path)
	}
	for _, at := range w.missedEdits() {
		delete(edits, at.String())
	}
	return edits
}

// declared returns the record once the edits have reached the object.
func (w write) declared() *record.Record {
	last := w.LastWrite.Record()
	if last != nil && w.before != nil {
		last = last.Confirming(w.lastKnown())
	}
	next := last.Declaring(w.Shape.Object(w.applied), w.madeEdits())
	next.Containers, next.Lists = w.withContainers(nil, w.sent, w.Config), w.intent.Lists
	return next
}

// withContainers returns keys with those of each further container that any of the resources has.
func (w write) withContainers(keys []string, resources ...*value.Value) []string {
	for _, resource := range resources {
		for _, key := range w.Shape.ContainerKeysOf(resource) {
			if !slices.Contains(keys, key) {
				keys = append(slices.Clip(keys), key)
			}
		}
	}
	return keys
}

// failed returns the record of a write that failed, but may have landed. A creation has
// landed if it left a state. For an update, the reading after it tells, or else the next refresh.
func (w write) failed() *record.Record {
	last, after := w.LastWrite.Record(), w.Shape.Object(w.after)
	switch {
	case w.Shape.Mapping:
		return nil
	case last == nil && !w.State.IsNull() && after.Generation <= w.lastKnown().Generation:
		return nil
	case last == nil:
		last = w.declared().Trying(nil)
	default:
		last = last.Trying(w.madeEdits())
		last.Containers = w.withContainers(last.Containers, w.Config)
	}
	if w.after == nil {
		return last
	}
	if last = last.Confirming(after); after.Generation != w.lastKnown().Generation+1 {
		return last
	}
	return last.WithRevision(w.lastKnown(), after)
}

// succeeded returns the record of a write that succeeded, and the warnings on it.
func (w write) succeeded() (*record.Record, []Notice) {
	if !w.Shape.CanHaveRecord(w.applied) {
		return nil, nil
	}
	next := w.declared()
	isRemote := func(at value.Path) bool { return !cloudrun.IsLocal(at) }
	if !w.State.IsNull() && !slices.ContainsFunc(w.Shape.ChangedSettings(w.prior, w.sent), isRemote) {
		// Upstream may not have written at all, and then a new generation is someone else's.
		return next, cloudrun.Notices(w.warnOfMissedEdits())
	}
	object := w.Shape.Object
	next = next.Sending(record.Write{State: object(w.State), Before: w.lastKnown(), Sent: object(w.sent), After: object(w.applied)})
	if next.Generation != 0 {
		next = next.WithRevision(w.lastKnown(), object(w.applied))
	}
	if w.after != nil {
		next = next.Learning(object(w.after))
	}
	return next, cloudrun.Notices(w.warnOfMissedEdits(), w.warnOfOtherWrite(), w.warnOfSurvivors(next))
}

func (w write) warnOfMissedEdits() *Notice {
	return w.WarnOf(w.missedEdits(), "runshim: an edit of yours is not live yet",
		"The plan showed no change to these fields, because state already had the values that you wrote. The live values are others, and stay for now:",
		"The next plan shows your edit, and the next apply makes it. To keep a live value instead, write it into the configuration.")
}

// warnOfOtherWrite is for where the write was not conditional, as when the proxy is switched off.
func (w write) warnOfOtherWrite() *Notice {
	if !w.protected || w.Shape.Object(w.applied).Generation <= w.lastKnown().Generation+1 {
		return nil
	}
	return &Notice{
		Summary: "runshim: another write to this resource may have been overwritten",
		Detail: "Someone else wrote to this resource while Terraform was updating it. If that write came first and the update was not " +
			"conditional, as when the proxy is off, it has been overwritten. Check what is live, and run that deploy again if it is missing.",
	}
}

// warnOfSurvivors tells of values that the plan removed, and that have now been
// learned because they are still there.
func (w write) warnOfSurvivors(next *record.Record) *Notice {
	var paths []value.Path
	state, planned := w.Shape.Object(w.State), w.Shape.Settings(w.Next)
	for _, l := range record.ViewOf(next, w.Config, state).Learned(state.Settings) {
		if was := state.Settings.At(l.At); !l.Extends && !value.Same(was, planned.At(l.At)) && !rules.HoldsAccess(l.At, was) {
			paths = append(paths, l.At)
		}
	}
	return w.WarnOf(paths, "runshim: a value that this update removed is still live",
		"The update left these out, and Cloud Run still has them:",
		"Each is a default of the server's, or a deletion that did not work. Later plans will not show it. "+
			"If it is no default, set it in the configuration to the value that you want.")
}
