package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

var containerMoves = Rule{
	Name:    "container-moves",
	Summary: "A port, probe or limit that passes to another container when containers move",
	Doc: "Where a container omits its port, a probe, its resources or (on v1) its name, upstream plans those of whichever " +
		"container had its position. So a sidecar that is put first also gets the application's port, and Cloud Run " +
		"refuses the update. With this rule those values move with their container. A port that no container configures " +
		"goes once another container configures one.\n\n" +
		"Still shows: the move itself, as Terraform compares containers by position.",
	Phase: BeforeLists,
	Plan:  []Step{moveInherited, on(serves, dropSecondPort)},
	Apply: []Step{inheritNothing},
	Examples: []Example{
		{In: Spec, Where: serves, State: `containers = { name = "app", ` + port8080 + ` }`,
			Config:  `containers = [{ name = "proxy" }, { name = "app", ` + port8080 + ` }]`,
			Planned: `containers = [{ name = "proxy", ` + port8080 + ` }, { name = "app", ` + port8080 + ` }]`,
			Want:    `containers = [{ name = "proxy" }, { name = "app", ` + port8080 + ` }]`},
		{In: Spec, State: `containers = { name = "app", resources = { limits = { cpu = "4" } } }`,
			Config:  `containers = [{ name = "proxy" }, { name = "app" }]`,
			Planned: `containers = [{ name = "proxy", resources = { limits = { cpu = "4" } } }, { name = "app" }]`,
			Want:    `containers = [{ name = "proxy" }, { name = "app", resources = { limits = { cpu = "4" } } }]`},
		{In: Spec, State: `containers = { name = "app", ` + port8080 + ` }`, Shows: true,
			Config: `containers = [{ name = "proxy", ` + port8080 + ` }, { name = "app" }]`},
		{In: Spec, State: `containers = { name = "app", ` + port8080 + ` }`, Shows: true,
			Config: `containers = { name = "renamed" }`, Planned: `containers = { name = "renamed", ` + port8080 + ` }`},
	},
}

const port8080 = `ports = { container_port = 8080 }`

// inheritable lists what upstream plans by position where a container omits it,
// outermost first.
var inheritable = []string{
	"name", "ports", "ports.0.name", "resources", "resources.0.limits", "startup_probe", "liveness_probe",
	"startup_probe.0.tcp_socket.0.port", "startup_probe.0.http_get.0.port", "startup_probe.0.grpc.0.port",
	"liveness_probe.0.tcp_socket.0.port", "liveness_probe.0.http_get.0.port", "liveness_probe.0.grpc.0.port",
}

// omittedIn reports whether the configuration has the block around a path, and
// leaves the path itself out.
func omittedIn(c Change, at value.Path) bool {
	return c.Config.At(at.Parent()).Exists() && c.Config.At(at).IsEmpty() && c.Next.CanHave(at)
}

func moveInherited(c Change) []Edit {
	containers := c.Containers()
	if len(containers) < 2 {
		return nil
	}
	list := c.Shape.ContainersOf(c.Next)
	var taken, given []Edit
	for _, container := range containers {
		former := c.Facing(container)
		for _, field := range inheritable {
			at := container.To(field)
			if list.HasUnknownKey() && omittedIn(c, at) {
				taken = append(taken, c.Postpone(at))
			}
			if former == nil || former.Key() == container.Last().Name || list.Get(former.Key()) == nil || c.Facing(at).IsEmpty() {
				continue
			}
			moved := c.Shape.Containers().Entry(former.Key()).To(field)
			inherits := !list.HasUnknownKey() && omittedIn(c, at) && value.Same(c.Next.At(at), c.Facing(at))
			if inherits {
				taken = append(taken, c.Keep(at))
			}
			switch {
			case !omittedIn(c, moved):
			case inherits:
				given = append(given, c.Keep(moved))
			case !c.Config.At(at).IsKnown():
				given = append(given, c.Postpone(moved))
			}
		}
	}
	return append(taken, given...)
}

// dropSecondPort takes the port from a container that only has it by default.
func dropSecondPort(c Change) []Edit {
	ports := c.InContainers("ports")
	var edits []Edit
	for _, at := range ports {
		if !omittedIn(c, at) || c.Next.At(at).Len() == 0 {
			continue
		}
		switch {
		case slices.ContainsFunc(ports, func(other value.Path) bool { return c.Config.At(other).Len() > 0 && c.Next.At(other).Len() > 0 }):
			edits = append(edits, cloudrun.Remove(at))
		case slices.ContainsFunc(ports, func(other value.Path) bool { return !c.Config.At(other).IsKnown() }):
			edits = append(edits, c.Postpone(at))
		}
	}
	return edits
}

// inheritNothing keeps upstream from filling in again, by position, what the plan
// has left empty.
func inheritNothing(c Change) []Edit {
	if max(len(c.Containers()), c.Shape.ContainersOf(c.State).Len()) < 2 {
		return nil
	}
	var edits []Edit
	for _, field := range inheritable {
		for _, at := range c.InContainers(field) {
			isOthers := c.Config.At(at[:len(c.Shape.Containers())+1]) == nil
			if (omittedIn(c, at) || isOthers) && c.Next.At(at).IsEmpty() {
				edits = append(edits, cloudrun.Remove(at))
			}
		}
	}
	return edits
}
