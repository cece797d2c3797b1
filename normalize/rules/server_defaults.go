package rules

import (
	"regexp"
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/rule"
)

var serverDefaults = rule.Rule{
	Name:    "server-defaults",
	Summary: "Defaults that the server filled in for omitted fields",
	Doc: "A field makes no diff while the configuration omits it and its live value is the server's default. An update " +
		"does not send it, so it stays a default.\n\n" +
		"| Field | Default |\n|---|---|\n" +
		"| limits, each key on its own | `cpu` `1000m`; `memory` `512Mi`, with several containers also `256Mi`, on v1 also `256M` |\n" +
		"| maximum instances (`max_instance_count`, `maxScale`) | 100, on v1 also 1000 |\n" +
		"| `scaling_mode` | `AUTOMATIC` on a service, `MANUAL` on a pool; configuring it where the server returns none is no change either |\n" +
		"| a `scaling` block | all zeros |\n" +
		"| service account | the project's default compute account |\n" +
		"| service | timeout 300 s, concurrency 80, port `http1` 8080, the TCP startup probe, ingress all, all traffic to the latest revision |\n" +
		"| job | 1 task, timeout 600 s, second-generation environment |\n\n" +
		"Still shows: the removal of any other value, such as `cpu = \"2\"` or `max_instance_count = 7`. A default that is not " +
		"in this table is for [`learned`](#learned). With a [record](record.md), a value that you delete from the configuration shows too.",
	Plan: []rule.Step{planFieldDefaults, planDefaultLimits, planDefaultAccount, planScalingMode, planDefaultBlocks},
	Examples: []rule.Example{
		{In: rule.Container, State: `resources = { limits = { cpu = "1000m", memory = "1Gi" } }`, Config: `resources = { limits = { memory = "1Gi" } }`},
		{In: rule.Spec, State: `containers = [{ resources = { limits = { memory = "256Mi" } } }, {}]`, Config: `containers = [{ resources = {} }, {}]`},
		{In: rule.Spec, Where: serves, State: `scaling = { min_instance_count = 1, max_instance_count = 100 }`, Config: `scaling = { min_instance_count = 1 }`},
		{In: rule.Spec, Where: serves, State: `scaling = { min_instance_count = 1, max_instance_count = 7 }`, Config: `scaling = { min_instance_count = 1 }`, Shows: true},
		{In: rule.Spec, State: `containers = { resources = { limits = { cpu = "2", memory = "256Mi" } } }`, Config: `containers = { resources = {} }`, Shows: true},
		{In: rule.Container, Config: `resources = {}`, Stored: `resources = { limits = { cpu = "2" } }`, State: `resources = { limits = { cpu = "1000m" } }`, Shows: true},
	},
}

// A fieldDefault lists the values that the server gives an omitted field.
type fieldDefault struct {
	at     model.Path
	values []string
}

// The defaults of services and of jobs. A type has only some of the paths. A job's
// max_retries is not here: its zero is a setting, and upstream fills in its default.
var (
	serviceDefaults = []fieldDefault{
		{model.To("ingress"), []string{"INGRESS_TRAFFIC_ALL"}},
		{model.To("scaling.0.max_instance_count"), []string{"100"}},
		{model.To("template.0.scaling.0.max_instance_count"), []string{"100"}},
		{model.To("template.0.max_instance_request_concurrency"), []string{"80"}},
		{model.To("template.0.timeout"), []string{"300s"}},
		{model.To("template.0.spec.0.container_concurrency"), []string{"80"}},
		{model.To("template.0.spec.0.timeout_seconds"), []string{"300"}},
		{model.To("template.0.metadata.0.annotations").Key("autoscaling.knative.dev/maxScale"), []string{"100", "1000"}},
	}
	jobDefaults = []fieldDefault{
		{model.To("template.0.task_count"), []string{"1"}},
		{model.To("template.0.template.0.timeout"), []string{"600s"}},
		{model.To("template.0.template.0.execution_environment"), []string{"EXECUTION_ENVIRONMENT_GEN2"}},
	}
)

// keepDefault keeps the state's value of an omitted field, if it is the default.
// The API reads a zero as omitted. The record knows better than any table where
// the user has deleted the value, or where the server's default is another.
func keepDefault(c rule.Change, at model.Path, isDefault func(state *model.Value) bool) []rule.Edit {
	state := c.Facing(at)
	if state.IsEmpty() || !c.Next.At(at).IsEmpty() || !isDefault(state) {
		return nil
	}
	if container := at[:min(len(at), len(c.Shape.Containers())+1)]; container.Last().Kind == model.Entry && c.Undecided(container) {
		return []rule.Edit{c.Postpone(at)}
	}
	if c.Memory.Declared(at) && c.Memory.Edited(at) || c.Memory.AddedOther(at, state) {
		return nil
	}
	return rule.Unsent(rule.Put(at, state))
}

func planFieldDefaults(c rule.Change) []rule.Edit {
	defaults := jobDefaults
	if c.Shape.Serves {
		defaults = slices.Clone(serviceDefaults)
		for _, at := range c.InContainers("ports.0") {
			if c.Next.At(at).Exists() {
				defaults = append(defaults, fieldDefault{at.To("name"), []string{"http1"}}, fieldDefault{at.To("container_port"), []string{"8080"}})
			}
		}
	}
	var edits []rule.Edit
	for _, d := range defaults {
		edits = append(edits, keepDefault(c, d.at, func(state *model.Value) bool { return slices.Contains(d.values, state.Text()) })...)
	}
	return edits
}

func planDefaultLimits(c rule.Change) []rule.Edit {
	anyOf := func(defaults ...string) func(*model.Value) bool {
		return func(state *model.Value) bool {
			return slices.ContainsFunc(defaults, func(d string) bool { return sameQuantity(d, state.Text()) })
		}
	}
	memory := []string{"512Mi"}
	if c.Shape.Knative {
		memory = append(memory, "256M")
	}
	if c.Shape.ContainersOf(c.State).Len() > 1 && len(c.Containers()) > 1 {
		memory = append(memory, "256Mi")
	}
	var edits []rule.Edit
	for _, at := range c.InContainers("resources.0.limits") {
		edits = append(edits, keepDefault(c, at.Key("cpu"), anyOf("1000m"))...)
		edits = append(edits, keepDefault(c, at.Key("memory"), anyOf(memory...))...)
	}
	return edits
}

var (
	computeAccount = regexp.MustCompile(`^(\d+)-compute@developer\.gserviceaccount\.com$`)
	projectInLink  = regexp.MustCompile(`/namespaces/(\d+)/`)
)

func planDefaultAccount(c rule.Change) []rule.Edit {
	// Another project's compute account is no default. Only v1 tells the project's number.
	project := projectInLink.FindStringSubmatch(c.State.At(c.Shape.Metadata.To("self_link")).Text())
	isDefault := func(state *model.Value) bool {
		account := computeAccount.FindStringSubmatch(state.Text())
		return account != nil && (project == nil || project[1] == account[1])
	}
	return append(
		keepDefault(c, c.Shape.Spec.To("service_account"), isDefault),
		keepDefault(c, c.Shape.Spec.To("service_account_name"), isDefault)...)
}

func planScalingMode(c rule.Change) []rule.Edit {
	at, mode := model.To("scaling.0.scaling_mode"), "MANUAL"
	if c.Shape.Serves {
		mode = "AUTOMATIC"
	}
	if c.State.At(at.Parent()).Exists() && c.State.At(at).IsEmpty() && c.Next.At(at).Text() == mode {
		return rule.Unsent(c.Keep(at))
	}
	return keepDefault(c, at, func(state *model.Value) bool { return state.Text() == mode })
}
