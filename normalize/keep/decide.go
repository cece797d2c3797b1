package keep

import (
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// A verdict says whose value a setting gets.
type verdict int

const (
	// asPlanned leaves upstream's plan.
	asPlanned verdict = iota
	// asLive takes the live value, which may be none.
	asLive
	// asDeclared takes the configuration's value, which may be none, in place of
	// one that the plan kept and that has gone since.
	asDeclared
	// undecided depends on a value that is known only at apply.
	undecided
)

// A judge gives verdicts on the paths of a change's Settings.
type judge struct {
	rule.Change
	state, live, next *model.Value
}

func judgeOf(c rule.Change) judge {
	return judge{c, c.Shape.Settings(c.State), c.Shape.Settings(c.Live), c.Shape.Settings(c.Next)}
}

// decide is the table of events in docs/ignore.md.
func (j judge) decide(at model.Path, claim owner.Claim) verdict {
	switch claim.Mode {
	case owner.Ignore:
		return j.decideIgnored(at, claim)
	case owner.Share:
		return j.decideShared(at)
	case owner.Allow:
		return j.decideAllowed(at)
	}
	return asPlanned
}

func (j judge) decideIgnored(at model.Path, claim owner.Claim) verdict {
	if claim.Creates && !j.isLive(at) {
		return j.notLive(at)
	}
	return asLive
}

func (j judge) decideAllowed(at model.Path) verdict {
	switch {
	case model.IsDeclared(j.Config.At(at)) || j.Memory.Deleted(at) || j.isManagedKey(at):
		return asPlanned
	case j.isLive(at):
		return asLive
	}
	return j.notLive(at)
}

func (j judge) decideShared(at model.Path) verdict {
	config := j.Config.At(at)
	switch {
	case !model.IsDeclared(config):
		return j.decideAllowed(at)
	case j.Memory.Record() == nil && j.isLive(at):
		return asLive
	case j.Memory.Record() == nil:
		return j.notLive(at)
	case !config.IsWhollyKnown() && j.Memory.Declared(at):
		return undecided
	case j.Memory.Edited(at) || j.Memory.Refused(at, config, j.live.At(at)):
		return asPlanned
	}
	return asLive
}

// notLive decides on something that others may own and that is not live.
func (j judge) notLive(at model.Path) verdict {
	if j.state.At(at).IsEmpty() {
		return asPlanned
	}
	return asDeclared
}

func (j judge) isLive(at model.Path) bool {
	live := j.live.At(at)
	return !live.IsEmpty() || at.Last().Kind == model.Key && live.Exists()
}

// isManagedKey reports whether upstream manages a label that the resource does
// not declare: one of the provider's, or one that has been deleted.
func (j judge) isManagedKey(at model.Path) bool {
	m, ok := j.Next.MapsOfKey(at)
	if !ok || !m.IsSplit() {
		return false
	}
	managed := m.Managed.Key(at.Last().Name)
	return !j.Next.At(managed).IsNull() || j.State.At(managed).Exists()
}

// edits carries out a verdict.
func (j judge) edits(at model.Path, v verdict) []rule.Edit {
	switch v {
	case asLive:
		return j.KeepSetting(at)
	case asDeclared:
		if config := j.Config.At(at); model.IsDeclared(config) {
			return j.PutSetting(at, config)
		}
		return j.PutSetting(at, nil)
	case undecided:
		return j.PostponeSetting(at)
	}
	return nil
}
