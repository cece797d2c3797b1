package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// An Intent is what a plan hands to its apply, in the planned private data.
type Intent struct {
	Keys      ContainerKeys   `json:"keys"`
	Decisions merge.Decisions `json:"decisions"`
	Unsent    []UnsentPath    `json:"unsent,omitempty"`
	// Lists are for the record, and Withheld holds the user's edits that the update does not make.
	Lists    []record.NotedList `json:"lists,omitempty"`
	Withheld []string           `json:"withheld,omitempty"`
	// Guarded holds the images that the plan shows unchanged and no list keeps.
	Guarded []value.Path `json:"guarded,omitempty"`
	// IfReplaced is what to say if Terraform goes on to plan a replacement.
	IfReplaced *Objection `json:"if_replaced,omitempty"`
}

// An UnsentPath is one at which a rule's value only keeps the plan quiet.
type UnsentPath struct {
	Rule string
	At   value.Path
}

// Create edits the plan of a creation.
func (r *Run) Create(lists Lists) Intent {
	r.steps(func(rule Rule) []Step { return rule.Create })
	return Intent{Keys: r.intent.Keys, Lists: lists.forRecord()}
}

// Plan edits the plan of an update. Applied is the configuration after ignore_changes.
// The error says that the lists cannot be honoured.
func (r *Run) Plan(lists Lists, applied *value.Value) (Intent, error) {
	r.lists, r.applied = lists, r.withMountKeysOf(r.Config, r.Shape.withContainerKeys(applied, r.intent.Keys.Next))
	r.Decisions = r.decide(lists.Selected)
	if err := r.checkTwins(lists.Stops); err != nil {
		return Intent{}, err
	}
	// Upstream may have left a value that is known only at apply out of its plan.
	if !value.Identical(r.State, r.Next) || !r.Config.IsWhollyKnown() {
		r.steps(func(rule Rule) []Step { return rule.Plan })
	}
	if len(r.Hits) > 0 && value.Same(r.State, r.Next) {
		// Upstream's SDK does the same where it finds no change.
		r.Next = r.State
	}
	r.edit(merge.Ignore.String(), r.postponeForOpenLists()...)
	withheld := r.withheldEdits()
	if mode := r.needsRecordSaved(withheld); mode != merge.Unlisted {
		// Terraform stores private data only with a change.
		r.edit(mode.String(), put(r.Shape.Version, value.Unknown()))
	}
	_, ifReplaced := r.objections()
	if value.Identical(r.State, r.Next) {
		return Intent{IfReplaced: ifReplaced}, nil
	}
	intent := r.intentAsShown()
	intent.IfReplaced = ifReplaced
	for _, at := range withheld {
		intent.Withheld = append(intent.Withheld, at.String())
	}
	if last := r.LastWrite.Record(); last != nil && last.Failed {
		intent.Withheld = append(intent.Withheld, r.LastWrite.Gone()...)
	}
	return intent, nil
}

// intentAsShown returns what the finished plan in Next stands for.
func (r *Run) intentAsShown() Intent {
	intent := r.intent
	intent.Keys.Next = keysOfContainers(r.Shape.containersIn(r.Next))
	intent.Decisions, intent.Lists, intent.Guarded = r.decisionsAsShown(), r.lists.forRecord(), r.guardedImages()
	return intent
}

// IntentOf returns the intent of a finished plan that came without one.
func IntentOf(c Change, lists Lists) Intent {
	r := Start(nil, c, nil)
	r.lists, r.Decisions = lists, r.decide(lists.Selected)
	return r.intentAsShown()
}

// IsZero reports whether the intent says nothing that the plan alone does not.
func (i Intent) IsZero() bool {
	return len(i.Decisions.Scopes)+len(i.Unsent)+len(i.Lists)+len(i.Withheld)+len(i.Guarded) == 0 && i.IfReplaced == nil
}

// postponeForOpenLists is for a plan that does not know all its lists yet. One of
// them may keep any value that someone else has changed, so what becomes of those
// is known only at apply.
func (c Change) postponeForOpenLists() []Edit {
	if !c.lists.Open || c.Shape.Mapping {
		return nil
	}
	var edits []Edit
	for _, at := range c.Shape.changedSettings(c.State, c.Next) {
		if !IsLocal(at) && !slices.Contains(listAnnotations(), at.Last().Name) && !c.LastWrite.EditedSince(at) {
			edits = append(edits, c.postponeSetting(at)...)
		}
	}
	return edits
}

// withheldEdits returns the user's edits that the plan does not make, because a list or
// ignore_changes keeps another value. After a failed apply, state may hold values that never
// arrived, so then every edit that the plan does not show counts as withheld.
func (c Change) withheldEdits() []value.Path {
	last := c.LastWrite.Record()
	if last == nil {
		return nil
	}
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	return slices.DeleteFunc(c.LastWrite.EditedPaths(), func(at value.Path) bool {
		config := c.Config.At(at)
		kept := c.Decisions.Owner(at) == merge.Theirs || !value.Same(config, c.applied.At(at))
		return !value.Same(state.At(at), next.At(at)) || !last.Failed && (!kept || value.Same(config, state.At(at)))
	})
}

// needsRecordSaved is for a plan that may change nothing. It returns the mode of a list
// that needs a new record all the same, because there is none or it lacks an edit that is
// already live. The stop needs the record's images too, and counts as Share.
func (c Change) needsRecordSaved(withheld []value.Path) merge.Mode {
	last := c.LastWrite.Record()
	// With an unknown value, the plan made during apply may turn out to change nothing.
	mayBeNoChange := value.Same(c.State, c.Next) || !c.Config.IsWhollyKnown()
	if !mayBeNoChange || !c.Shape.canHaveRecord(c.State) || last != nil && last.Failed {
		return merge.Unlisted
	}
	if c.lists.Open {
		return merge.Allow
	}
	edited := c.LastWrite.EditedPaths
	isMade := func(at value.Path) bool { return !slices.ContainsFunc(withheld, at.Equal) }
	for _, mode := range merge.Modes() {
		matters := func(at value.Path) bool { return c.Decisions.Claim(at).Mode == mode && isMade(at) }
		// A deleted setting that is not live has no path to ask about, and others may set it again.
		if mode.NeedsRecord() && c.Decisions.Reach(mode, nil) && (last == nil || slices.ContainsFunc(edited(), matters) || len(c.LastWrite.Gone()) > 0) {
			return mode
		}
	}
	if c.lists.Stops && slices.ContainsFunc(c.InContainers("image"), func(at value.Path) bool { return c.LastWrite.EditedSince(at) && isMade(at) }) {
		return merge.Share
	}
	return merge.Unlisted
}

// Replaces returns the labels and annotations of a domain mapping that the rules have
// made unknown. A mapping has no update, so a change to one replaces it.
func (c Change) Replaces() []value.Path {
	var paths []value.Path
	for _, kind := range keyKinds {
		if at := c.resourceKeys(kind).All; c.Shape.Mapping && !c.State.IsNull() && !c.Next.At(at).IsKnown() && c.Upstream.At(at).IsKnown() {
			paths = append(paths, at)
		}
	}
	return paths
}

// OnlySavesRecord reports whether a plan changes nothing but to make the object's version unknown.
func (c Change) OnlySavesRecord() bool {
	version := c.Shape.Version
	return version != nil && !c.State.IsNull() && !c.Next.At(version).IsKnown() && value.Same(c.State, c.Next.With(version, c.State.At(version)))
}
