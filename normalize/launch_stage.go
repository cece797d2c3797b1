package normalize

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var launchStage = Rule{
	Name:    "launch-stage",
	Summary: "A launch stage that the server reports as more mature than configured",
	Doc: "Cloud Run reports the most mature stage that the features in use allow, so `BETA` comes back as `GA`. The " +
		"plan keeps the live stage while it is more mature than the configured one. A real update sends the " +
		"configured stage.\n\n" +
		"Still shows: a configured stage that is more mature than the live one.",
	plan: []step{func(c change) []edit {
		if moreMature(get(c.prior, stagePath), get(c.next, stagePath)) {
			return []edit{c.keep(stagePath)}
		}
		return nil
	}},
	apply: []step{func(c change) []edit {
		if configured := get(c.config, stagePath); moreMature(get(c.next, stagePath), configured) {
			return []edit{{stagePath, configured}}
		}
		return nil
	}},
}

var (
	stagePath = path("launch_stage")
	stages    = []string{"ALPHA", "BETA", "GA"}
)

func moreMature(a, b cty.Value) bool {
	rank := slices.Index(stages, text(b))
	return rank >= 0 && slices.Index(stages, text(a)) > rank
}
