package merge

import (
	"strconv"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

// Decisions say whose value each path of a resource gets. A plan makes them once,
// and its apply goes by them alone.
type Decisions struct {
	Scopes `json:"scopes,omitempty"`
	// Paths holds the exceptions. Any other path that a scope hands over is Theirs,
	// also one that someone first sets after the plan.
	Paths map[string]Decision `json:"paths,omitempty"`
}

// A Decision says whose value one path gets.
type Decision struct {
	Owner Owner `json:",omitempty"`
	// Firm says that it holds even if the plan shows no change there.
	Firm bool `json:",omitempty"`
	// Whole says that it holds for all that is below the path too.
	Whole bool `json:",omitempty"`
}

// Evidence is what a plan decides by. State and Planned hold settings only.
type Evidence struct {
	Layout                 value.Layout
	Config, State, Planned *value.Value
	LastWrite              record.View
}

// Decide looks up each listed path in the table of events.
func Decide(scopes Scopes, e Evidence) Decisions {
	d := Decisions{scopes, map[string]Decision{}}
	scopes.walk(e.Layout, nil, []*value.Value{e.Config, e.State, e.Planned}, func(at value.Path, claim Claim) {
		if decision := e.decide(at, claim); decision.Owner != Theirs {
			d.Set(at, decision)
		}
	})
	return d
}

func (e Evidence) decide(at value.Path, claim Claim) Decision {
	event := events[claim.Mode]
	if claim.Implied {
		event = events[Share]
	}
	config, state := e.Config.At(at), e.State.At(at)
	declared, isLive := config.IsDeclared(), !state.IsEmpty() || state.Exists() && (state.ZeroIsSetting() || at.Last().Kind == value.Key)
	// Only a record can tell that others removed a declared value, and that it is not new.
	mayBeNew := event.edited == Ours && (!declared || e.LastWrite.Record() == nil)
	switch {
	case declared && event.changed == Ours:
		return Decision{Owner: Ours, Firm: true}
	case !isLive && (claim.Creates && event.edited == Theirs || mayBeNew):
		return Decision{Owner: Ours}
	case !declared && !e.LastWrite.DeletedSince(at):
		return Decision{Owner: event.added}
	case value.IsUnknownKey(at.Last().Name), event.edited != event.changed && !config.IsWhollyKnown() && e.LastWrite.Declared(at):
		return Decision{Owner: Undecided}
	case e.LastWrite.EditedSince(at) || e.LastWrite.Refused(at, config, state):
		return Decision{Owner: event.edited}
	}
	return Decision{Owner: event.changed}
}

// AsShown returns the decisions that a finished plan stands for. What it shows as
// changed is Ours, and what it leaves unchanged is Theirs unless it is Firm.
func (d Decisions) AsShown(layout value.Layout, state, planned *value.Value) Decisions {
	shown := Decisions{d.Scopes, map[string]Decision{}}
	d.walk(layout, nil, []*value.Value{state, planned}, func(at value.Path, _ Claim) {
		// A plan may hold an entry that others have removed, only to keep later ones in place.
		isPlaceholder := at.Last().Kind == value.Entry && state.At(at) == nil && d.Owner(at) == Theirs
		if !isPlaceholder && !value.Same(state.At(at), planned.At(at)) {
			shown.Set(at, Decision{Owner: Ours})
		}
	})
	for key, decision := range d.Paths {
		if decision.Firm {
			shown.Paths[key] = decision
		}
	}
	return shown
}

// Set makes the decision for a path.
func (d Decisions) Set(at value.Path, decision Decision) { d.Paths[keyOf(at)] = decision }

// Owner says whose value a path gets.
func (d Decisions) Owner(at value.Path) Owner {
	if !d.Claim(at).Mode.HandsOver() {
		return Ours
	}
	if decision, ok := d.Paths[keyOf(at)]; ok {
		return decision.Owner
	}
	return Theirs
}

// keyOf returns a key for Paths. Path.String alone is the same for a list and its first block.
func keyOf(at value.Path) string {
	return strconv.Itoa(len(at)) + ":" + at.String()
}
