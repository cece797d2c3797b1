package normalize

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/lists"
	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// An intent is what a plan hands to its apply, in the planned private data. It holds no
// decision: what the apply changes is what the planned state shows.
type intent struct {
	Keys cloudrun.ContainerKeys `json:"keys"`
	// Unsent and Placeholders are in the plan only to keep it quiet.
	Unsent       []cloudrun.UnsentPath `json:"unsent,omitempty"`
	Placeholders []value.Path          `json:"placeholders,omitempty"`

	// These are for the record. Withheld holds the user's edits that the update does not
	// make. Presumed holds those that the plan takes to be live already, in fields where
	// a list would hide the difference if they were not.
	Lists    []record.NotedList `json:"lists,omitempty"`
	Withheld []string           `json:"withheld,omitempty"`
	Presumed []string           `json:"presumed,omitempty"`

	// Replaces says that a protected resource exists, which a creation would replace.
	// IfReplaced is the objection to that. Terraform plans a replacement as an update, and
	// then as a creation with the first plan's private data. Its deletion gets the second's.
	Replaces   bool    `json:"replaces,omitempty"`
	IfReplaced *Notice `json:"if_replaced,omitempty"`
	// Refusal is an objection to this very plan, which has been left to its apply.
	Refusal *Notice `json:"refusal,omitempty"`
}

// IsZero reports whether the intent says nothing that the plan alone does not.
func (i intent) IsZero() bool {
	return len(i.Unsent)+len(i.Lists)+len(i.Withheld)+len(i.Presumed) == 0 && !i.Replaces
}

// intent returns that of the finished plan of an update.
func (p *plan) intent(withheld []value.Path) intent {
	i := intent{
		Keys: p.keys, Unsent: p.Unsent, Placeholders: lists.Placeholders(p.Change),
		Lists: p.lists.ForRecord(), Presumed: p.presumedEdits(),
	}
	i.Keys.Next = p.Shape.ContainerKeysOf(p.Next)
	for _, at := range withheld {
		i.Withheld = append(i.Withheld, at.String())
	}
	if last := p.LastWrite.Record(); last != nil && last.Failed {
		i.Withheld = append(i.Withheld, p.LastWrite.Gone()...)
	}
	return i
}

// withheldEdits returns the user's edits that the plan does not make, because a list or
// ignore_changes keeps another value. After a failed apply, state may hold values that never
// arrived, so then every edit that the plan does not show counts as withheld.
func (p *plan) withheldEdits() []value.Path {
	last := p.LastWrite.Record()
	if last == nil {
		return nil
	}
	state := p.Shape.Settings(p.State)
	return slices.DeleteFunc(p.editsNotShown(), func(at value.Path) bool {
		config := p.Config.At(at)
		kept := p.Decisions.Owner(at) == merge.Theirs || !value.Same(config, p.AfterIgnoreChanges.At(at))
		return !last.Failed && (!kept || value.Same(config, state.At(at)))
	})
}

// editsNotShown returns the user's edits at which the plan changes nothing.
func (p *plan) editsNotShown() []value.Path {
	state, next := p.Shape.Settings(p.State), p.Shape.Settings(p.Next)
	return slices.DeleteFunc(p.LastWrite.EditedPaths(), func(at value.Path) bool { return !value.Same(state.At(at), next.At(at)) })
}

// presumedEdits returns the intent's Presumed.
func (p *plan) presumedEdits() []string {
	if p.LastWrite.Record() == nil || !p.Decisions.HandOver(nil) {
		return nil
	}
	presumed := p.LastWrite.Gone()
	for _, at := range p.editsNotShown() {
		if p.Decisions.Claim(at).Mode.HandsOver() {
			presumed = append(presumed, at.String())
		}
	}
	return presumed
}

// needsRecordSaved is for a plan that may change nothing. It returns the mode of a list
// that needs a new record all the same, because there is none or it lacks an edit that is
// already live. The stop needs the record's images and traffic too, and counts as Share.
func (p *plan) needsRecordSaved(withheld []value.Path) merge.Mode {
	last := p.LastWrite.Record()
	// With an unknown value, the plan made during apply may turn out to change nothing.
	mayBeNoChange := value.Same(p.State, p.Next) || !p.Config.IsWhollyKnown()
	if !mayBeNoChange || !p.lists.Protects() && !p.lists.Open || !p.Shape.CanHaveRecord(p.State) || last != nil && last.Failed {
		return merge.Unlisted
	}
	if p.lists.Open {
		return merge.Allow
	}
	isMade := func(at value.Path) bool { return !slices.ContainsFunc(withheld, at.Equal) }
	for _, mode := range merge.Modes() {
		matters := func(at value.Path) bool { return p.Decisions.Claim(at).Mode == mode && isMade(at) }
		// A deleted setting that is not live has no path to ask about, and others may set it again.
		if mode.NeedsRecord() && p.Decisions.Reach(mode, nil) &&
			(last == nil || slices.ContainsFunc(p.LastWrite.EditedPaths(), matters) || len(p.LastWrite.Gone()) > 0) {
			return mode
		}
	}
	if last != nil && slices.ContainsFunc(p.LastWrite.EditedPaths(), func(at value.Path) bool {
		return (at.Last().Name == "image" || p.Shape.IsTraffic(at)) && isMade(at)
	}) {
		return merge.Share
	}
	return merge.Unlisted
}

// onlySavesRecord reports whether a plan changes nothing but to make the object's version unknown.
func onlySavesRecord(c cloudrun.Change) bool {
	version := c.Shape.Version
	return version != nil && !c.State.IsNull() && !c.Next.At(version).IsKnown() && value.Same(c.State, c.Next.With(version, c.State.At(version)))
}
