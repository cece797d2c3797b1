package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

var omittedSettings = Rule{
	Name:    "omitted-settings",
	Summary: "The opposite of a false diff: a removal that upstream leaves out of its plan",
	Doc: "Upstream plans no change to some settings while the configuration omits them, and which ones depends on the pin. " +
		"This rule makes [the table of events](lists.md) hold for instance counts, resources, ports, probes, the timeout, " +
		"concurrency, the execution environment and a job's task counts. The plan removes such a setting, so that the server's " +
		"default returns, in three cases.\n\n" +
		"- You have deleted it from the configuration. This needs a [record](record.md).\n" +
		"- Someone else has set it, and `enforce` covers it.\n" +
		"- Someone else has set the template's `max_instance_count` or one of the `limits`, no list keeps it, and you configure " +
		"that `scaling` block or other limits. Upstream did this itself before 7.44. This needs a record too, so adopting runshim adds no change.\n\n" +
		"Still live: any other omitted setting that upstream keeps. `runshim status` shows those that are named above. A deleted " +
		"service account, ingress, network or `traffic` block gets a warning and stays, since its default may open the service wider.",
	Phase: Always,
	Plan:  []Step{on(hasTemplate, planDeletions), on(hasTemplate, planReversals)},
	Examples: []Example{
		{In: Spec, Where: serves, Config: minimumOf1, Stored: minimumOf1, State: maximumOf("7"), Planned: maximumOf("7"), Want: minimumOf1},
		{In: Container, Config: limitsWith(""), Stored: limitsWith(""), State: limitsWith(`cpu = "4"`), Planned: limitsWith(`cpu = "4"`), Want: limitsWith("")},
		{In: Spec, Where: serves, Config: minimumOf1, Stored: minimumOf1, State: maximumOf("100"), Planned: maximumOf("100"), Shows: true},
	},
}

const minimumOf1 = `scaling = { min_instance_count = 1 }`

func maximumOf(count string) string {
	return `scaling = { min_instance_count = 1, max_instance_count = ` + count + ` }`
}

func limitsWith(cpu string) string { return `resources = { limits = { memory = "2Gi", ` + cpu + ` } }` }

// computedBlocks are those of a container that upstream may plan from the state.
var computedBlocks = []string{"resources.0", "ports.0", "startup_probe.0", "liveness_probe.0"}

// keptByUpstream returns the settings of this rule that are live and planned, though the
// configuration omits them or may turn out to. A block comes before its parts.
func keptByUpstream(c Change) []value.Path {
	paths := append(concurrencyPaths(c.Shape), value.To("template.0.task_count"), value.To("template.0.parallelism"))
	for _, attr := range []string{"timeout", "timeout_seconds", "execution_environment"} {
		paths = append(paths, c.Shape.Spec.To(attr))
	}
	// A pool's update names the fields that differ from the prior state, so it cannot leave one out.
	if c.Shape.Serves {
		for _, block := range c.Shape.Scaling {
			paths = append(paths, block.To("0.min_instance_count"), block.To("0.max_instance_count"), block.To("0.manual_instance_count"))
		}
	}
	if c.Shape.Knative {
		annotations := c.Shape.TemplateMetadata.To(cloudrun.Annotations)
		paths = append(paths, annotations.Key("autoscaling.knative.dev/minScale"), annotations.Key("autoscaling.knative.dev/maxScale"))
	}
	for _, container := range c.Containers() {
		for _, block := range computedBlocks {
			paths = append(paths, container.To(block))
		}
		limits := container.To("resources.0.limits")
		for _, key := range value.KeysOf(c.State.At(limits)) {
			paths = append(paths, limits.Key(key))
		}
	}
	return slices.DeleteFunc(paths, func(at value.Path) bool {
		return c.State.At(at).IsEmpty() || c.Config.At(at).Exists() || c.AfterIgnoreChanges.At(at).Exists() || !value.Same(c.State.At(at), c.Next.At(at))
	})
}

func planDeletions(c Change) []Edit {
	last := c.LastWrite.Record()
	if last == nil {
		return nil
	}
	var edits []Edit
	for _, at := range keptByUpstream(c) {
		switch {
		case !c.LastWrite.Declared(at):
		case !c.Config.At(at).IsKnown():
			edits = append(edits, c.Postpone(at))
		case c.LastWrite.DeletedSince(at) && c.Decisions.Owner(at) == merge.Ours && !c.Decisions.Varies(at):
			edits = append(edits, cloudrun.Unsent(cloudrun.Remove(at))...)
		}
	}
	// Until it is known which container this is, any block that one of them declared may be removed.
	for _, container := range slices.DeleteFunc(c.Containers(), func(at value.Path) bool { return !c.TwinIsOpen(at) }) {
		for _, block := range computedBlocks {
			declared := func(key string) bool { return c.LastWrite.Declared(container.Parent().Entry(key).To(block)) }
			if at := container.To(block); slices.ContainsFunc(last.Containers, declared) && !value.Same(c.Config.At(at), c.Next.At(at)) {
				edits = append(edits, c.Postpone(at))
			}
		}
	}
	return edits
}

func planReversals(c Change) []Edit {
	var edits []Edit
	for _, at := range withoutDefaults(c, slices.DeleteFunc(keptByUpstream(c), func(at value.Path) bool { return !isReverted(c, at) })) {
		if c.Config.At(at).IsKnown() {
			edits = append(edits, cloudrun.Unsent(cloudrun.Remove(at))...)
		} else {
			edits = append(edits, c.Postpone(at))
		}
	}
	return edits
}

// isReverted reports whether a value that someone else has set at a path must go.
func isReverted(c Change, at value.Path) bool {
	if mode := c.Decisions.Claim(at).Mode; mode != merge.Unlisted {
		return mode == merge.Enforce && !c.Decisions.Varies(at)
	}
	computedSince744 := at.Attribute() == "limits" || at.Equal(value.To("template.0.scaling.0.max_instance_count"))
	return computedSince744 && c.LastWrite.Record() != nil && c.Config.At(at.Parent()).IsDeclared()
}

// OmittedSettings returns the settings of omitted-settings that someone other than the server
// has set, and that upstream's plan leaves as they are.
func OmittedSettings(c Change) []value.Path {
	if !hasTemplate(c.Shape) {
		return nil
	}
	c.Next = c.Upstream
	return withoutDefaults(c, keptByUpstream(c))
}

// withoutDefaults drops each path whose live value may be the server's, and each block of
// resources, since its limits stand for it.
func withoutDefaults(c Change, paths []value.Path) []value.Path {
	paths = slices.DeleteFunc(paths, func(at value.Path) bool { return at.Attribute() == "resources" })
	if len(paths) == 0 {
		return nil
	}
	state := c.Shape.Settings(c.State)
	defaults := map[string]bool{}
	for _, at := range sureDefaults(c, state) {
		defaults[at.String()] = !c.LastWrite.AddedOther(at, state.At(at))
	}
	// These are defaults too: what server-defaults would put back if the plan removed it.
	without := cloudrun.Draft{Change: c}
	for _, at := range paths {
		without.Next = without.Next.With(at, nil)
	}
	serverDefaults.run(serverDefaults.Plan, &without.Change, without.Edit)
	learned := c.LastWrite.Learned(state)
	return slices.DeleteFunc(paths, func(at value.Path) bool {
		return defaults[at.String()] || !without.Next.At(at).IsEmpty() || isLearned(learned, at)
	})
}
