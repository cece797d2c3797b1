package rules

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/rule"
)

// planDefaultBlocks is the part of server-defaults that keeps a whole omitted
// block in which all is as the server would put it back.
func planDefaultBlocks(c rule.Change) []rule.Edit {
	var edits []rule.Edit
	keep := func(at model.Path, isDefault func(block *model.Value) bool) {
		edits = append(edits, keepDefault(c, at, func(list *model.Value) bool { return list.Len() == 1 && isDefault(list.Parts()[0]) })...)
	}
	for _, at := range c.Shape.Scaling {
		keep(at, (*model.Value).IsBlank)
	}
	if !c.Shape.Serves {
		return edits
	}
	keep(model.To("template.0.metadata"), func(block *model.Value) bool { return model.Same(block, block.Blank()) })
	keep(c.Shape.Traffic, holds(map[string]string{
		"percent": "100", "latest_revision": anything, "type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST",
	}))
	// Among several containers, the port says which one takes requests.
	if containers := c.Containers(); len(containers) == 1 {
		keep(containers[0].To("ports"), holds(map[string]string{"name": "http1", "container_port": "8080"}))
		keep(containers[0].To("startup_probe"), func(probe *model.Value) bool {
			onOwnPort := model.Same(probe.At(model.To("tcp_socket.0.port")), c.Facing(containers[0].To("ports.0.container_port")))
			return onOwnPort && holds(map[string]string{
				"timeout_seconds": "240", "period_seconds": "240", "failure_threshold": "1", "tcp_socket": anything,
			})(probe)
		})
	}
	return edits
}

// anything stands for a value that is not empty.
const anything = "*"

// holds tests that a block's attributes have the given values, and that the
// others are empty.
func holds(want map[string]string) func(*model.Value) bool {
	return func(block *model.Value) bool {
		return !slices.ContainsFunc(block.Parts(), func(attr *model.Value) bool {
			wanted, listed := want[attr.Key()]
			return listed == attr.IsEmpty() || listed && wanted != anything && wanted != attr.Text()
		})
	}
}
