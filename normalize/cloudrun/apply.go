package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// NeedsLiveObject reports whether an update could undo a deploy unless it knows what is live.
func (i Intent) NeedsLiveObject() bool { return i.Decisions.HandOver(nil) || len(i.Guarded) > 0 }

// ModesAtStake names the modes of the lists that keep a value.
func (i Intent) ModesAtStake() []string {
	var lists []merge.List
	for _, scope := range i.Decisions.Scopes {
		lists = append(lists, merge.List{Mode: scope.Mode, Fields: []merge.Field{All}})
	}
	return ModesAtStake(lists)
}

// CanHaveRecord reports whether a reading of the object would serve the record.
func (c Change) CanHaveRecord() bool { return c.Shape.canHaveRecord(c.State) }

// Apply edits an update that is about to be sent. Before is the object as it is now,
// if it could be read. The error says that the plan's decisions cannot be carried out.
func (r *Run) Apply(before *value.Value) error {
	if r.Decisions.HandOver(nil) {
		r.Live = r.pairedWithState(before)
		if err := r.checkTwins(false); err != nil {
			return err
		}
	}
	r.Prior = r.Live
	for _, unsent := range r.intent.Unsent {
		r.edit(unsent.Rule, Edit{At: unsent.At, Unsent: true})
	}
	r.steps(func(rule Rule) []Step { return rule.Apply })
	return nil
}

// Readings are what is known of the object around a write. Before and Stored are
// runshim's own, and either may be nil. Applied is upstream's new state.
type Readings struct{ Before, Applied, Stored *value.Value }

// before returns the latest that is known of the object before the write.
func (r *Run) before(w Readings) *value.Value {
	if w.Before == nil {
		return r.State
	}
	return r.pairedWithState(w.Before)
}

// madeEdits returns the user's edits that the plan makes.
func (r *Run) madeEdits() record.Edits {
	edits := r.LastWrite.Edits()
	for _, path := range r.intent.Withheld {
		delete(edits, path)
	}
	return edits
}

// declaring returns the record once edits have reached the object.
func (r *Run) declaring(w Readings, edits record.Edits) *record.Record {
	last := r.LastWrite.Record()
	if last != nil && w.Before != nil {
		last = last.Confirming(r.Shape.object(r.before(w)))
	}
	next := last.Declaring(r.Shape.object(w.Applied), edits)
	next.Containers, next.Lists = r.knownContainers(r.Next, r.Config), r.intent.Lists
	return next
}

// knownContainers returns the key of each container that any of the resources has, in their order.
func (r *Run) knownContainers(resources ...*value.Value) []string {
	var keys []string
	for _, resource := range resources {
		for _, key := range keysOfContainers(r.Shape.containersIn(resource)) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Saved returns the record of an update that writes nothing. The plan took its edits
// to be live already. Where the object is not as it saw it, they are not recorded,
// and so are planned again.
func (r *Run) Saved(before *value.Value) *record.Record {
	w, edits := Readings{Before: before, Applied: r.State}, r.madeEdits()
	if r.LastWrite.Record() != nil {
		state, live := r.Shape.Settings(r.State), r.Shape.Settings(r.before(w))
		for _, at := range r.LastWrite.EditedPaths(live) {
			if before == nil || !value.Same(state.At(at), live.At(at)) {
				delete(edits, at.String())
			}
		}
	}
	return r.declaring(w, edits)
}

// Failed returns the record of a write that failed, but may have landed. A creation has
// landed if it left a state. For an update, the reading after it tells, or else the next refresh.
func (r *Run) Failed(w Readings) *record.Record {
	last, stored := r.LastWrite.Record(), r.Shape.object(r.stored(w))
	switch {
	case r.Shape.Mapping:
		return nil
	case last == nil && !r.State.IsNull() && stored.Generation <= r.Shape.object(r.before(w)).Generation:
		return nil
	case last == nil:
		last = r.declaring(w, r.madeEdits()).Trying(nil)
	default:
		last = last.Trying(r.madeEdits())
		for _, key := range r.knownContainers(r.Config) {
			if !slices.Contains(last.Containers, key) {
				last.Containers = append(slices.Clip(last.Containers), key)
			}
		}
	}
	if w.Stored == nil {
		return last
	}
	return last.Confirming(stored)
}

// stored returns the reading after a write, with the keys of what was sent.
func (r *Run) stored(w Readings) *value.Value {
	return Change{Shape: r.Shape, State: r.Next, Next: r.Next}.pairedWithState(w.Stored)
}

// Recorded returns the record of a write that succeeded, and the warnings on it.
func (r *Run) Recorded(w Readings) (*record.Record, []Notice) {
	if !r.Shape.canHaveRecord(w.Applied) {
		return nil, nil
	}
	next := r.declaring(w, r.madeEdits())
	if r.Prior != nil && !slices.ContainsFunc(r.Shape.changedSettings(r.Prior, r.Next), func(at value.Path) bool { return !IsLocal(at) }) {
		// Upstream may not have written at all, and then a new generation is someone else's.
		return next, nil
	}
	object := r.Shape.object
	write := record.Write{State: object(r.State), Before: object(r.before(w)), Sent: object(r.Next), After: object(w.Applied)}
	next = next.Sending(write)
	if w.Stored != nil {
		next = next.Learning(object(r.stored(w)))
	}
	var overwritten *Notice
	if r.Decisions.HandOver(nil) && write.After.Generation > write.Before.Generation+1 {
		// Upstream sends no precondition, and after a 429 it sends the same body again.
		overwritten = &Notice{
			Summary: "runshim: another write to this resource may have been overwritten",
			Detail: "Someone else wrote to this resource while Terraform was updating it. If that write came first, the update " +
				"has overwritten it, listed fields included. Check what is live, and run that deploy again if it is missing.",
		}
	}
	return next, notices(overwritten, r.warnOfSurvivors(next, write.State))
}

// warnOfSurvivors tells of values that the plan removed, and that have now been
// learned because they are still there.
func (r *Run) warnOfSurvivors(next *record.Record, state record.Object) *Notice {
	var paths []value.Path
	planned := r.Shape.Settings(r.Upstream)
	for _, l := range record.ViewOf(next, r.Config, state).Learned(state.Settings) {
		if !l.Extends && !value.Same(state.Settings.At(l.At), planned.At(l.At)) && !holdsAccess(l.At, state.Settings.At(l.At)) {
			paths = append(paths, l.At)
		}
	}
	return r.warnOf(paths, "runshim: a value that this update removed is still live",
		"The update left these out, and Cloud Run still has them:",
		"Each is a default of the server's, or a deletion that did not work. Later plans will not show it. "+
			"If it is no default, set it in the configuration to the value that you want.")
}

// Refreshed returns the record after a refresh, or nil if it is of another object.
// The run's Next is what was read. A new list makes no diff, and so no apply that
// could record it. It is noted here, but only beside a change to the object:
// Terraform counts a change to the record alone as drift.
func (r *Run) Refreshed(last *record.Record, lists []merge.List) *record.Record {
	object := r.Shape.object(r.Next)
	if !last.IsOf(object) {
		return nil
	}
	paired := Change{Shape: r.Shape, State: r.Next}.pairedRecord(last)
	next := paired.Confirming(object).Learning(object).Renamed(r.Shape.Containers(), last.Containers)
	if next.Failed = false; !value.Identical(r.State, r.Next) {
		next = next.WithLists(Lists{Selected: lists}.forRecord())
	}
	return next
}
