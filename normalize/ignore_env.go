package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
)

func keepEnv(c change) []edit {
	if !c.ignore.Has(owner.Env) {
		return nil
	}
	listed := func(variable cty.Value) bool { return c.ignore.Covers(owner.Env, nameOf(variable)) }
	listedIn := func(container cty.Value) []cty.Value {
		return slices.DeleteFunc(items(attr(container, "env")), func(v cty.Value) bool { return !listed(v) })
	}
	var edits []edit
	for _, container := range c.containers() {
		at := container.at.GetAttr("env")
		env := get(c.next, at)
		if !env.IsKnown() {
			continue
		}
		next, live := items(env), listedIn(container.prior)
		if container.undecided || len(live) > 0 && hasUnknownName(next) {
			edits = append(edits, c.postpone(at))
			continue
		}
		declared := listedIn(get(c.config, container.at))
		if merged, changed := mergeEnv(next, live, declared, listed); changed {
			edits = append(edits, edit{at, collection(env.Type(), merged)})
		}
	}
	return edits
}

// mergeEnv returns next with the live variables in place of the listed ones. A
// declared variable stays in its position, where its sensitive mark is, and the
// others are appended. One that is not live has its declared value, or goes.
func mergeEnv(next, live, declared []cty.Value, listed func(cty.Value) bool) (merged []cty.Value, changed bool) {
	twins, liveByName, declaredByName := pair(live, next, sameName), lastByName(live), lastByName(declared)
	used := make([]bool, len(live))
	for i, variable := range next {
		kept, isLive := liveByName[nameOf(variable)]
		switch {
		case !attr(variable, "name").IsKnown() || !listed(variable):
			kept = variable
		case twins[i] != unpaired:
			kept, used[twins[i]] = live[twins[i]], true
		case !isLive:
			var isDeclared bool
			if kept, isDeclared = declaredByName[nameOf(variable)]; !isDeclared {
				changed = true
				continue
			}
		}
		merged, changed = append(merged, kept), changed || !kept.RawEquals(variable)
	}
	for i, variable := range live {
		if !used[i] {
			merged, changed = append(merged, variable), true
		}
	}
	return merged, changed
}
