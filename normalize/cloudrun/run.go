package cloudrun

import (
	"slices"

	"runshim/normalize/explain"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// A Run is a change on its way through the rules.
type Run struct {
	Change
	// Hits holds each place where a rule made a difference, once.
	Hits []explain.Hit
	// Prior is the prior state to give upstream with an update. It is nil until Apply.
	Prior *value.Value

	rules  []Rule
	intent Intent
}

// Start returns a run of the rules on a change's Shape, State, Config and Next.
// The record may be nil.
func Start(rules []Rule, c Change, last *record.Record) *Run {
	keys := c.containerKeys()
	r := Resume(rules, c, nil, Intent{Keys: keys})
	if last.IsOf(c.Shape.object(c.State)) {
		r.useRecord(r.pairedRecord(last))
	}
	return r
}

// Resume is Start for the apply of a plan, which has paired the containers and the record.
func Resume(rules []Rule, c Change, last *record.Record, intent Intent) *Run {
	r := &Run{Change: c.paired(intent.Keys), rules: rules, intent: intent}
	r.Decisions = intent.Decisions
	r.useRecord(last)
	return r
}

func (r *Run) useRecord(last *record.Record) {
	r.LastWrite = record.ViewOf(last, r.Config, r.Shape.object(r.State))
}

// Read edits an object that upstream has read.
func (r *Run) Read() { r.steps(func(rule Rule) []Step { return rule.Read }) }

func (r *Run) steps(of func(Rule) []Step) {
	for _, rule := range r.rules {
		for _, step := range of(rule) {
			r.edit(rule.Name, step(r.Change)...)
		}
	}
}

func (r *Run) edit(rule string, edits ...Edit) {
	for _, e := range edits {
		before, prior := r.Next, r.Prior
		if e.Unsent && r.Prior != nil {
			e.Value = r.putDeclared(e.At).Value
		}
		if next := withValue(before, e.At, e.Value, r.Live); !value.Identical(next.At(e.At), before.At(e.At)) {
			r.Next = next
			r.placeNewEntry(e.At, before)
			if e.Unsent && r.Prior == nil {
				r.intent.Unsent = append(r.intent.Unsent, UnsentPath{rule, e.At})
			}
		}
		if r.Prior != nil && e.Value.IsEmpty() {
			r.leaveOut(e, before)
		}
		if r.Next == before && r.Prior == prior {
			continue
		}
		if hit := (explain.Hit{Rule: rule, Path: r.Next.Describe(e.At)}); !slices.Contains(r.Hits, hit) {
			r.Hits = append(r.Hits, hit)
		}
	}
}

// placeNewEntry puts an entry that was just appended where the state has it
// among the other undeclared ones.
func (r *Run) placeNewEntry(at value.Path, before *value.Value) {
	if at.Last().Kind == value.Entry && before.At(at) == nil {
		list := r.Next.At(at.Parent())
		r.Next = r.Next.With(at.Parent(), list.WithParts(r.undeclaredLast(at.Parent(), list.Parts())))
	}
}

// leaveOut makes sure that upstream does not send what was just emptied. It fills
// an empty computed attribute from the same position in the prior state, so that
// is emptied too.
func (r *Run) leaveOut(e Edit, before *value.Value) {
	at := e.At
	for up := at; len(up) > 0; up = up.Parent() {
		// A block that is left blank goes too, if it means nothing or was only there for this value.
		needless := layout.RoleOf(up) == value.Group || e.Unsent && up.Last().Kind == value.Index
		if needless && r.Next.At(up).IsBlank() && !before.At(up).IsBlank() && !r.Config.At(up).Exists() {
			r.Next, at = r.Next.With(up, nil), up
		}
	}
	if at.Last().Kind == value.Index || at.Last().Kind == value.Entry {
		at = at.Parent()
	}
	positions := r.Next.ByPosition(at)
	if len(positions) == len(at) && r.Next.At(at).IsEmpty() && !r.Prior.At(positions).IsEmpty() {
		r.Prior = r.Prior.With(positions, nil)
	}
}
