package rules

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// planDefaultBlocks is the part of server-defaults that keeps a whole omitted
// block in which all is as the server would put it back.
func planDefaultBlocks(c Change) []Edit {
	var edits []Edit
	keep := func(at value.Path, isDefault func(block *value.Value) bool) {
		edits = append(edits, keepDefault(c, at, func(list *value.Value) bool { return list.Len() == 1 && isDefault(list.Parts()[0]) })...)
	}
	for _, at := range c.Shape.Scaling {
		keep(at, (*value.Value).IsBlank)
	}
	if !c.Shape.Serves {
		return edits
	}
	keep(value.To("template.0.metadata"), func(block *value.Value) bool { return value.Same(block, cloudrun.Blank(block)) })
	keep(c.Shape.Traffic, holds(map[string]string{
		"percent": "100", "latest_revision": anything, "type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST",
	}))
	// Among several containers, the port says which one takes requests.
	if containers := c.Containers(); len(containers) == 1 {
		keep(containers[0].To("ports"), holds(map[string]string{"name": "http1", "container_port": "8080"}))
		keep(containers[0].To("startup_probe"), func(probe *value.Value) bool {
			onOwnPort := value.Same(probe.At(value.To("tcp_socket.0.port")), c.Facing(containers[0].To("ports.0.container_port")))
			return onOwnPort && isDefaultProbe(probe)
		})
	}
	return edits
}

// isDefaultProbe tests a startup probe, but not its port.
var isDefaultProbe = holds(map[string]string{
	"timeout_seconds": "240", "period_seconds": "240", "failure_threshold": "1", "tcp_socket": anything,
})

// anything stands for a value that is not empty.
const anything = "*"

// holds tests that a block's attributes have the given values, and that the
// others are empty.
func holds(want map[string]string) func(*value.Value) bool {
	return func(block *value.Value) bool {
		return !slices.ContainsFunc(block.Parts(), func(attr *value.Value) bool {
			wanted, listed := want[attr.Key()]
			return listed == attr.IsEmpty() || listed && wanted != anything && wanted != attr.Text()
		})
	}
}
