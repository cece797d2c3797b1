package rules

import (
	"cmp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var launchStage = Rule{
	Name:    "launch-stage",
	Summary: "A launch stage that the server reports as more mature than configured",
	Doc: "Cloud Run reports the most mature stage that the features in use allow, so `BETA` comes back as `GA`. On v1 " +
		"the stage is the annotation `" + stageAnnotation + "`, which is left out at `GA`. The plan keeps the live " +
		"stage while it is at least as mature as the configured one. A real update sends the configured stage.\n\n" +
		"Still shows: a configured stage that is more mature than the live one, and any change to a stage that is live on a domain mapping.",
	Plan:  []Step{planLaunchStage},
	Apply: []Step{sendConfiguredStage},
	Examples: []Example{
		{State: `launch_stage = "GA"`, Config: `launch_stage = "BETA"`},
		{In: Metadata, Where: isV1Service, State: `annotations = {}`, Config: `annotations = { "run.googleapis.com/launch-stage" = "BETA" }`},
		{In: Metadata, Where: isMapping, State: `annotations = {}`, Config: `annotations = { "run.googleapis.com/launch-stage" = "BETA" }`},
		{State: `launch_stage = "BETA"`, Config: `launch_stage = "GA"`, Shows: true},
		{State: `launch_stage = "GA"`, Config: `launch_stage = "DEPRECATED"`, Shows: true},
	},
}

const stageAnnotation = "run.googleapis.com/launch-stage"

func stagePath(s *cloudrun.Shape) value.Path {
	if s.Knative {
		return s.Metadata.To(cloudrun.Annotations).Key(stageAnnotation)
	}
	return value.To("launch_stage")
}

// stageOf returns the stage of a state or plan.
func stageOf(s *cloudrun.Shape, resource *value.Value) string {
	if !s.Knative {
		return resource.At(stagePath(s)).Text()
	}
	return cmp.Or(resource.At(cloudrun.MapsIn(resource, s.Metadata, cloudrun.Annotations).All).Get(stageAnnotation).Text(), "GA")
}

// asMature reports whether a stage is at least as mature as another, which must be a real one.
func asMature(stage, other string) bool {
	stages := []string{"ALPHA", "BETA", "GA"}
	return slices.Contains(stages, other) && slices.Index(stages, stage) >= slices.Index(stages, other)
}

func planLaunchStage(c Change) []Edit {
	at := stagePath(c.Shape)
	switch planned := c.Next.At(at); {
	case c.Shape.Mapping && c.State.At(c.ResourceKeys(cloudrun.Annotations).All).Get(stageAnnotation).Exists():
		// A mapping has no update that could send another stage later.
	case !planned.IsKnown() && c.Shape.Knative:
		// The key itself may go.
		var edits []Edit
		for _, in := range c.ResourceKeys(cloudrun.Annotations).Paths() {
			edits = append(edits, c.Postpone(in))
		}
		return edits
	case asMature(stageOf(c.Shape, c.State), planned.Text()):
		return c.KeepSetting(at)
	}
	return nil
}

// sendConfiguredStage also acts under a list or ignore_changes, since the
// features in the update may need that stage.
func sendConfiguredStage(c Change) []Edit {
	at := stagePath(c.Shape)
	configured := c.Config.At(at)
	if asMature(stageOf(c.Shape, c.Next), configured.Text()) {
		return c.PutSetting(at, configured)
	}
	return nil
}
