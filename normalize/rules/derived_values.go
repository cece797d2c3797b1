package rules

import (
	"path"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var derivedValues = Rule{
	Name:    "derived-values",
	Summary: "A value that the server derived from another, sent back after that other has changed",
	Doc: "Upstream sends the old value of these fields where the configuration omits them. The update is then refused, or its " +
		"revision cannot start. With this rule the plan shows the field as known after apply, and the server derives it again.\n\n" +
		"| Field | When |\n|---|---|\n" +
		"| a probe's port | It is the container's port, and that changes |\n" +
		"| `network` | The `subnetwork` changes |\n" +
		"| `subnetwork` | It has the network's name, or you deleted it, and the `network` changes |\n" +
		"| concurrency | It is the default for the CPU limit, and that passes one CPU |\n\n" +
		"Still sent: a configured value, and one that was not derived, such as a probe on another port.",
	Plan:  []Step{on(serves, planProbePorts), on(serves, planConcurrency), planNetworks},
	Apply: []Step{leaveOutDerived},
	Examples: []Example{
		{In: Container, Where: serves, State: port8080 + probeOn("8080"), Config: port4000,
			Planned: port4000 + probeOn("8080"), Want: port4000 + probeOn("unknown")},
		{In: Container, Where: serves, State: port8080 + probeOn("9090"), Config: port4000, Planned: port4000 + probeOn("9090"), Shows: true},
		{In: Container, Where: serves, State: port8080 + probeOn("8080"), Config: port4000 + probeOn("8080"), Shows: true},
		{In: Spec, State: network(`"n"`, `"a"`), Config: network("null", `"b"`), Planned: network(`"n"`, `"b"`), Want: network("unknown", `"b"`)},
		{In: Spec, State: network(`"n"`, `"n"`), Config: network(`"m"`, "null"), Planned: network(`"m"`, `"n"`), Want: network(`"m"`, "unknown")},
		{In: Spec, State: network(`"n"`, `"a"`), Config: network(`"m"`, "null"), Planned: network(`"m"`, `"a"`), Shows: true},
		{In: Spec, State: concurrency("1", "0.5"), Config: concurrency("null", "2"), Planned: concurrency("1", "2"), Want: concurrency("unknown", "2")},
		{In: Spec, State: concurrency("1", "1"), Config: concurrency("null", "2"), Planned: concurrency("1", "2"), Shows: true},
	},
}

const (
	port4000    = `ports = { container_port = 4000 }`
	defaultPort = "8080"
)

func probeOn(port string) string { return `, startup_probe = { tcp_socket = { port = ` + port + ` } }` }

func network(name, subnetwork string) string {
	return `vpc_access = { network_interfaces = { network = ` + name + `, subnetwork = ` + subnetwork + ` } }`
}

func concurrency(requests, cpu string) string {
	return `max_instance_request_concurrency = ` + requests + `, containers = { resources = { limits = { cpu = "` + cpu + `" } } }`
}

// inherits reports whether the plan has the state's value at a path that the configuration omits.
func inherits(c Change, at value.Path) bool {
	return c.Config.At(at).IsEmpty() && !c.State.At(at).IsEmpty() && value.Same(c.State.At(at), c.Next.At(at))
}

// portOf returns the port on which a container takes requests, or "" if it takes none.
func portOf(s *cloudrun.Shape, resource *value.Value, container value.Path) string {
	ports := resource.At(container.To("ports"))
	if !s.Serves || ports.Len() == 0 && s.ContainersOf(resource).Len() > 1 {
		return ""
	}
	if port := ports.At(value.To("0.container_port")); !port.IsEmpty() {
		return port.Text()
	}
	return defaultPort
}

func probePorts(container value.Path) []value.Path {
	var paths []value.Path
	for _, probe := range []string{"startup_probe.0", "liveness_probe.0", "readiness_probe.0"} {
		for _, action := range []string{"tcp_socket.0.port", "http_get.0.port", "grpc.0.port"} {
			paths = append(paths, container.To(probe).To(action))
		}
	}
	return paths
}

func planProbePorts(c Change) []Edit {
	var edits []Edit
	for _, container := range c.Containers() {
		before, after := portOf(c.Shape, c.State, container), portOf(c.Shape, c.Next, container)
		changes := after != "" && after != before || !c.Next.At(container.To("ports.0.container_port")).IsKnown()
		isOpen := c.TwinIsOpen(container)
		if !changes && !isOpen {
			continue
		}
		for _, at := range probePorts(container) {
			if inherits(c, at) && c.State.At(at).Text() == before || isOpen && c.Config.At(at).IsEmpty() && !c.Next.At(at).IsEmpty() {
				edits = append(edits, cloudrun.Put(at, value.Unknown()))
			}
		}
	}
	return edits
}

func concurrencyPaths(s *cloudrun.Shape) []value.Path {
	return []value.Path{s.Spec.To("max_instance_request_concurrency"), s.Spec.To("container_concurrency")}
}

// defaultConcurrency returns "" if the default depends on a value that is known only at apply.
func defaultConcurrency(s *cloudrun.Shape, resource *value.Value) string {
	containers := s.ContainersOf(resource)
	isOpen := func(container *value.Value) bool {
		return !container.Get("ports").IsKnown() || !container.At(cpuLimit).IsKnown()
	}
	switch {
	case !containers.IsKnown() || containers.HasUnknownKey() || slices.ContainsFunc(containers.Parts(), isOpen):
		return ""
	case slices.ContainsFunc(containers.Parts(), func(container *value.Value) bool {
		return hasPartOfACPU(container) && (containers.Len() == 1 || container.Get("ports").Len() > 0)
	}):
		return "1"
	}
	return "80"
}

func planConcurrency(c Change) []Edit {
	var edits []Edit
	before := defaultConcurrency(c.Shape, c.State)
	for _, at := range concurrencyPaths(c.Shape) {
		isDerived := inherits(c, at) && c.State.At(at).Text() == before && !c.LastWrite.SetByOthers(at, c.State.At(at))
		if isDerived && defaultConcurrency(c.Shape, c.Next) != before {
			edits = append(edits, cloudrun.Put(at, value.Unknown()))
		}
	}
	return edits
}

// networks returns the paths of the network and the subnetwork of each interface in Next.
func networks(c Change) [][2]value.Path {
	var pairs [][2]value.Path
	list := c.Shape.Spec.To("vpc_access.0.network_interfaces")
	for i := range c.Next.At(list).Len() {
		at := list.Join(value.Step{Kind: value.Index, Index: i})
		pairs = append(pairs, [2]value.Path{at.To("network"), at.To("subnetwork")})
	}
	return pairs
}

func planNetworks(c Change) []Edit {
	changes := func(at value.Path) bool {
		return !c.Next.At(at).IsEmpty() && !value.Same(c.State.At(at), c.Next.At(at))
	}
	name := func(at value.Path) string { return path.Base(c.State.At(at).Text()) }
	var edits []Edit
	for _, pair := range networks(c) {
		switch network, subnetwork := pair[0], pair[1]; {
		case inherits(c, network) && changes(subnetwork):
			edits = append(edits, cloudrun.Put(network, value.Unknown()))
		case inherits(c, subnetwork) && changes(network) && (name(subnetwork) == name(network) || c.LastWrite.DeletedSince(subnetwork)):
			edits = append(edits, cloudrun.Put(subnetwork, value.Unknown()))
		}
	}
	return edits
}

// leaveOutDerived keeps upstream from filling what the plan left unknown with its old value.
func leaveOutDerived(c Change) []Edit {
	paths := concurrencyPaths(c.Shape)
	for _, pair := range networks(c) {
		paths = append(paths, pair[:]...)
	}
	for _, container := range c.Containers() {
		paths = append(paths, probePorts(container)...)
	}
	var edits []Edit
	for _, at := range paths {
		if c.Next.At(at.Parent()).Exists() && !c.Next.At(at).IsKnown() {
			edits = append(edits, cloudrun.Remove(at))
		}
	}
	return edits
}
