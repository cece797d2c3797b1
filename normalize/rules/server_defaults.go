package rules

import (
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var serverDefaults = Rule{
	Name:    "server-defaults",
	Summary: "Defaults that the server filled in for omitted fields",
	Doc: "A field makes no diff while the configuration omits it and its live value is the server's default. An update " +
		"does not send it, so it stays a default, with or without a [record](record.md).\n\n" +
		"| Field | Default |\n|---|---|\n" +
		"| limits, each key on its own | `cpu` `1000m`; `memory` `512Mi`, with several containers also `256Mi`, on v1 also `256M` |\n" +
		"| maximum instances (`max_instance_count`, `maxScale`) | 100, on v1 also 1000; on a v1 service itself, 20 |\n" +
		"| `scaling_mode` | `AUTOMATIC` on a service, `MANUAL` on a pool; configuring it where the server returns none is no change either |\n" +
		"| a `scaling` block | all zeros |\n" +
		"| service account | the project's default compute account |\n" +
		"| service | timeout 300 s, concurrency 80 (1 with less than one CPU), port `http1` 8080, the TCP startup probe, ingress all, all traffic to the latest revision |\n" +
		"| job | 1 task, timeout 600 s, second-generation environment |\n\n" +
		"Where upstream itself keeps an omitted field, an update still sends a value that may be someone's setting: one that the " +
		"record shows to be theirs, memory that is not the default for that number of containers, a maximum beside another " +
		"maximum, and a compute account if the state does not tell the project's number.\n\n" +
		"Still shows: the removal of any other value, such as `cpu = \"2\"` or `max_instance_count = 7`. A default that is not " +
		"in this table is for [`learned`](#learned). With a [record](record.md), a value that you delete from the configuration shows too.",
	Plan:  []Step{planFieldDefaults, planDefaultLimits, planDefaultAccount, planScalingMode, planDefaultBlocks},
	Apply: []Step{leaveOutDefaults},
	Examples: []Example{
		{In: Container, State: `resources = { limits = { cpu = "1000m", memory = "1Gi" } }`, Config: `resources = { limits = { memory = "1Gi" } }`},
		{In: Spec, State: `containers = [{ resources = { limits = { memory = "256Mi" } } }, {}]`, Config: `containers = [{ resources = {} }, {}]`},
		{In: Spec, Where: serves, State: `scaling = { min_instance_count = 1, max_instance_count = 100 }`, Config: `scaling = { min_instance_count = 1 }`},
		{In: Spec, Where: serves, State: `scaling = { min_instance_count = 1, max_instance_count = 7 }`, Config: `scaling = { min_instance_count = 1 }`, Shows: true},
		{In: Spec, State: `containers = { resources = { limits = { cpu = "2", memory = "256Mi" } } }`, Config: `containers = { resources = {} }`, Shows: true},
		{In: Container, Config: `resources = {}`, Stored: `resources = { limits = { cpu = "2" } }`, State: `resources = { limits = { cpu = "1000m" } }`, Shows: true},
	},
}

// A fieldDefault lists the values that the server gives an omitted field.
type fieldDefault struct {
	at     value.Path
	values []string
}

// The defaults of services and of jobs. A type has only some of the paths. A job's
// max_retries is not here: its zero is a setting, and upstream fills in its default.
var (
	fixedServiceDefaults = []fieldDefault{
		{value.To("ingress"), []string{"INGRESS_TRAFFIC_ALL"}},
		{value.To("template.0.timeout"), []string{"300s"}},
		{value.To("template.0.spec.0.timeout_seconds"), []string{"300"}},
	}
	maximumDefaults = []fieldDefault{
		{value.To("scaling.0.max_instance_count"), []string{"100"}},
		{value.To("template.0.scaling.0.max_instance_count"), []string{"100"}},
		{value.To("template.0.metadata.0.annotations").Key("autoscaling.knative.dev/maxScale"), []string{"100", "1000"}},
		{value.To("metadata.0.annotations").Key("run.googleapis.com/maxScale"), []string{"20"}},
	}
	jobDefaults = []fieldDefault{
		{value.To("template.0.task_count"), []string{"1"}},
		{value.To("template.0.template.0.timeout"), []string{"600s"}},
		{value.To("template.0.template.0.execution_environment"), []string{"EXECUTION_ENVIRONMENT_GEN2"}},
	}
)

// keepDefault keeps the state's value of an omitted field, if it is the default.
// The API reads a zero as omitted. The record knows better than any table where
// the user has deleted the value, or where the server's default is another.
func keepDefault(c Change, at value.Path, isDefault func(state *value.Value) bool) []Edit {
	state := c.Facing(at)
	if state.IsEmpty() || !c.Next.At(at).IsEmpty() || !isDefault(state) {
		return nil
	}
	if container := at[:min(len(at), len(c.Shape.Containers())+1)]; container.Last().Kind == value.Entry && c.TwinIsOpen(container) {
		return []Edit{c.Postpone(at)}
	}
	if c.LastWrite.Declared(at) && c.LastWrite.EditedSince(at) || c.LastWrite.AddedOther(at, state) {
		return nil
	}
	return cloudrun.Unsent(cloudrun.Put(at, state))
}

func planFieldDefaults(c Change) []Edit {
	defaults := jobDefaults
	if c.Shape.Serves {
		defaults = slices.Concat(fixedServiceDefaults, maximumDefaults)
		for _, at := range concurrencyPaths(c.Shape) {
			defaults = append(defaults, fieldDefault{at, []string{"80", defaultConcurrency(c.Shape, c.State)}})
		}
		for _, at := range c.InContainers("ports.0") {
			if c.Next.At(at).Exists() {
				defaults = append(defaults, fieldDefault{at.To("name"), []string{"http1"}}, fieldDefault{at.To("container_port"), []string{"8080"}})
			}
		}
	}
	var edits []Edit
	for _, d := range defaults {
		edits = append(edits, keepDefault(c, d.at, func(state *value.Value) bool { return slices.Contains(d.values, state.Text()) })...)
	}
	return edits
}

var cpuLimit = value.To("resources.0.limits").Key("cpu")

func hasPartOfACPU(container *value.Value) bool {
	cpu := parseQuantity(container.At(cpuLimit).Text())
	return cpu != nil && cpu.Cmp(parseQuantity("1")) < 0
}

func planDefaultLimits(c Change) []Edit {
	anyOf := func(defaults ...string) func(*value.Value) bool {
		return func(state *value.Value) bool {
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
	var edits []Edit
	for _, at := range c.InContainers("resources.0.limits") {
		edits = append(edits, keepDefault(c, at.Key("cpu"), anyOf("1000m"))...)
		edits = append(edits, keepDefault(c, at.Key("memory"), anyOf(memory...))...)
	}
	return edits
}

var (
	computeAccount = regexp.MustCompile(`^(\d+)-compute@developer\.gserviceaccount\.com$`)
	projectInLink  = regexp.MustCompile(`/namespaces/(\d+)/`)
	projectInURL   = regexp.MustCompile(`^https://[^.]+-(\d+)\.[a-z0-9-]{2,}\.run\.app$`)
)

// projectNumber returns "" if the state does not tell it. Only that of a service may.
func projectNumber(c Change) string {
	found := projectInLink.FindStringSubmatch(c.State.At(c.Shape.Metadata.To("self_link")).Text())
	for _, url := range c.State.Get("urls").Parts() {
		if found == nil {
			found = projectInURL.FindStringSubmatch(url.Text())
		}
	}
	if found == nil {
		return ""
	}
	return found[1]
}

func planDefaultAccount(c Change) []Edit {
	// Another project's compute account is no default.
	project := projectNumber(c)
	isDefault := func(state *value.Value) bool {
		account := computeAccount.FindStringSubmatch(state.Text())
		return account != nil && (project == "" || project == account[1])
	}
	return append(
		keepDefault(c, c.Shape.Spec.To("service_account"), isDefault),
		keepDefault(c, c.Shape.Spec.To("service_account_name"), isDefault)...)
}

func planScalingMode(c Change) []Edit {
	at, mode := value.To("scaling.0.scaling_mode"), "MANUAL"
	if c.Shape.Serves {
		mode = "AUTOMATIC"
	}
	if c.State.At(at.Parent()).Exists() && c.State.At(at).IsEmpty() && c.Next.At(at).Text() == mode {
		return cloudrun.Unsent(c.Keep(at))
	}
	return keepDefault(c, at, func(state *value.Value) bool { return state.Text() == mode })
}
