package rules

import (
	"slices"
	"strings"

	"runshim/normalize/cloudrun"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// leaveOutDefaults is the part of server-defaults for the defaults that upstream itself plans
// from the state. Sent back, they would become settings.
func leaveOutDefaults(c Change) []Edit {
	// The server takes a revision's name again only with the template that it first had.
	name := c.Config.At(c.Shape.Revision)
	keepsTemplate := c.Shape.Revision != nil && !name.IsEmpty() && value.Same(name, c.State.At(c.Shape.Revision))
	next := c.Shape.Settings(c.Next)
	learned := c.LastWrite.Learned(next) // the rule of that name leaves these out, each block as a whole
	var edits []Edit
	for _, at := range sureDefaults(c, next) {
		isKept := keepsTemplate && at[0] == c.Shape.Revision[0]
		if !isKept && !isLearned(learned, at) && !c.LastWrite.SetByOthers(at, next.At(at)) {
			edits = append(edits, cloudrun.Unsent(c.PutSetting(at, nil)...)...)
		}
	}
	return edits
}

func isLearned(learned []record.Learned, at value.Path) bool {
	return slices.ContainsFunc(learned, func(l record.Learned) bool {
		shared := min(len(l.At), len(at))
		return l.At[:shared].Equal(at[:shared]) && len(l.At) <= len(at)+1 // the block of a list counts for the list
	})
}

// sureDefaults returns where a resource's settings hold what the configuration omits, and the
// server would fill in again. It is stricter than what a plan keeps quiet, since upstream alone
// would send these values: one that is only sometimes the default may be someone's setting.
func sureDefaults(c Change, settings *value.Value) []value.Path {
	defaults := slices.Concat(jobDefaults, []fieldDefault{
		{c.Shape.Spec.To("service_account"), ownComputeAccount(c)},
		{c.Shape.Spec.To("service_account_name"), ownComputeAccount(c)},
	})
	if c.Shape.Serves {
		defaults = slices.Concat(defaults, fixedServiceDefaults, defaultMaximum(c, settings))
		for _, at := range concurrencyPaths(c.Shape) {
			defaults = append(defaults, fieldDefault{at, []string{defaultConcurrency(c.Shape, settings)}})
		}
	}
	var paths []value.Path
	for _, d := range defaults {
		if v := settings.At(d.at); !v.IsEmpty() && slices.Contains(d.values, v.Text()) {
			paths = append(paths, d.at)
		}
	}
	if at := c.Shape.Traffic; at != nil && settings.At(at).Len() == 1 && isAllToLatest(settings.At(at).Parts()[0]) {
		paths = append(paths, at)
	}
	for _, container := range (Change{Shape: c.Shape, Next: settings}).Containers() {
		if c.Config.At(container).Exists() {
			paths = slices.Concat(paths, defaultResources(c, settings, container), defaultPorts(c, settings, container))
		}
	}
	return slices.DeleteFunc(paths, func(at value.Path) bool { return !c.Config.At(at).IsEmpty() })
}

func isAllToLatest(target *value.Value) bool {
	isLatest := !target.Get("latest_revision").IsEmpty() || strings.HasSuffix(target.Get("type").Text(), "_LATEST")
	return isLatest && holds(map[string]string{"percent": "100", "latest_revision": anything, "type": anything})(target)
}

// ownComputeAccount returns the project's default account, if the state tells the project's number.
func ownComputeAccount(c Change) []string {
	if number := projectNumber(c); number != "" {
		return []string{number + "-compute@developer.gserviceaccount.com"}
	}
	return nil
}

// defaultMaximum goes by the server filling in one maximum: on the service or on its template.
// With two that the configuration omits, either may be a setting.
func defaultMaximum(c Change, settings *value.Value) []fieldDefault {
	maximums := slices.DeleteFunc([]fieldDefault{
		{value.To("scaling.0.max_instance_count"), []string{"20"}},
		{value.To("metadata.0.annotations").Key("run.googleapis.com/maxScale"), []string{"20"}},
		{value.To("template.0.scaling.0.max_instance_count"), []string{"100"}},
		{value.To("template.0.metadata.0.annotations").Key("autoscaling.knative.dev/maxScale"), []string{"100"}},
	}, func(d fieldDefault) bool { return settings.At(d.at).IsEmpty() || !c.Config.At(d.at).IsEmpty() })
	if len(maximums) > 1 {
		return nil
	}
	return maximums
}

func defaultResources(c Change, settings *value.Value, container value.Path) []value.Path {
	memory := "512Mi"
	if c.Shape.ContainersOf(settings).Len() > 1 {
		memory = "256Mi"
	}
	block, rest := container.To("resources.0"), settings
	var paths []value.Path
	for _, limit := range [][2]string{{"cpu", "1000m"}, {"memory", memory}} {
		if at := block.To("limits").Key(limit[0]); sameQuantity(settings.At(at).Text(), limit[1]) && c.Config.At(at).IsEmpty() {
			paths, rest = append(paths, at), rest.With(at, nil)
		}
	}
	// Upstream does not send a blank block, and without the block the server switches cpu_idle on.
	switch idle := block.To("cpu_idle"); {
	case len(paths) == 0 || !settings.CanHave(idle):
	case rest.At(block).IsBlank():
		return paths[:len(paths)-1]
	case rest.With(idle, nil).At(block).IsBlank() && !c.Config.At(block).Exists():
		return []value.Path{block.Parent()}
	}
	return paths
}

// defaultPorts returns the defaults among a container's port and probes.
func defaultPorts(c Change, settings *value.Value, container value.Path) []value.Path {
	port := portOf(c.Shape, settings, container)
	if port == "" {
		return nil
	}
	var paths []value.Path
	switch at, block := container.To("ports"), settings.At(container.To("ports.0")); {
	case block.Name() != "http1" || block.Get("container_port").IsEmpty():
	case port == defaultPort && c.Config.At(at).IsEmpty() && c.Shape.ContainersOf(settings).Len() == 1:
		paths = append(paths, at)
	default:
		paths = append(paths, at.To("0.name"))
	}
	// A port that derived-values has left to the server has no text.
	isOwnPort := func(at value.Path) bool { return slices.Contains([]string{"", port}, settings.At(at).Text()) }
	if at := container.To("startup_probe"); settings.At(at).Len() == 1 && isDefaultProbe(settings.At(at.To("0"))) && isOwnPort(at.To("0.tcp_socket.0.port")) {
		paths = append(paths, at)
	}
	for _, at := range probePorts(container) {
		if settings.At(at).Text() == port && c.Config.At(at.Parent()).Exists() {
			paths = append(paths, at)
		}
	}
	return paths
}
