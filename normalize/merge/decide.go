package merge

import (
	"strconv"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

// Decisions say whose value each path of a resource gets. A plan makes them once.
type Decisions struct {
	Scopes
	// exceptions holds each listed path that is not simply Theirs.
	exceptions map[string]Decision
}

// A Decision says whose value one path gets.
type Decision struct {
	Owner Owner
	// Whole says that it holds for all that is below the path too.
	Whole bool
}

// Evidence is what a plan decides by. State and Planned hold settings only.
type Evidence struct {
	Layout                 value.Layout
	Config, State, Planned *value.Value
	LastWrite              record.View
}

// Decide asks once for each path that a list hands over, and that the evidence has.
func Decide(scopes Scopes, e Evidence, decide func(at value.Path) Decision) Decisions {
	d := Decisions{scopes, map[string]Decision{}}
	scopes.walk(e.Layout, nil, []*value.Value{e.Config, e.State, e.Planned}, func(at value.Path) {
		if decision := decide(at); decision.Owner != Theirs {
			d.exceptions[keyOf(at)] = decision
		}
	})
	return d
}

// Owner looks a path up in the table of events.
func (e Evidence) Owner(at value.Path, claim Claim) Owner {
	event := events[claim.Mode]
	if claim.Implied {
		event = events[Share]
	}
	config, state := e.Config.At(at), e.State.At(at)
	declared, isLive := config.IsDeclared(), !state.IsEmpty() || state.Exists() && (state.ZeroIsSetting() || at.Last().Kind == value.Key)
	// Only a record can tell that others removed a declared value, and that it is not new.
	mayBeNew := event.edited == Ours && (!declared || e.LastWrite.Record() == nil)
	switch {
	case !claim.Mode.HandsOver(), declared && event.changed == Ours:
		return Ours
	case !isLive && (claim.Creates && event.edited == Theirs || mayBeNew):
		return Ours
	case !declared && !e.LastWrite.DeletedSince(at):
		return event.added
	case !declared && e.LastWrite.Wrote(at, state):
		// A deleted value that stayed would lose its sensitive mark, and nobody else has set it.
		return Ours
	case value.IsUnknownKey(at.Last().Name), event.edited != event.changed && !config.IsWhollyKnown() && e.LastWrite.Declared(at):
		return Undecided
	case e.LastWrite.EditedSince(at) || e.LastWrite.Refused(at, config, state):
		return event.edited
	}
	return event.changed
}

// Owner says whose value a path gets.
func (d Decisions) Owner(at value.Path) Owner {
	if !d.Claim(at).Mode.HandsOver() {
		return Ours
	}
	if decision, ok := d.exceptions[keyOf(at)]; ok {
		return decision.Owner
	}
	return Theirs
}

// keyOf returns a key for the exceptions. Path.String alone is the same for a list and its first block.
func keyOf(at value.Path) string {
	return strconv.Itoa(len(at)) + ":" + at.String()
}
