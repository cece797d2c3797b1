package cloudrun

import (
	"fmt"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// A Change is all that is known of one resource in one call. Its values are paired:
// a container or a mount has the same key in each, so one path names it in all.
type Change struct {
	Shape *Shape
	// State is the object as it was last read. It is null at creation.
	State *value.Value
	// Config is the configuration as it is written. It is null in Read.
	Config *value.Value
	// Next is the value that is being edited: the planned state in Plan, the object just
	// read in Read, and what will be sent in Apply. Upstream is Next before any edit.
	Next, Upstream *value.Value
	LastWrite      record.View

	// Only Plan has these. AfterIgnoreChanges is Config once Terraform has put the
	// state's values at the paths of ignore_changes.
	AfterIgnoreChanges *value.Value
	Clues              Clues
	Decisions          merge.Decisions
}

// Containers returns the path of each container in Next.
func (c Change) Containers() []value.Path {
	var paths []value.Path
	for _, entry := range c.Shape.ContainersOf(c.Next).Parts() {
		paths = append(paths, c.Shape.Containers().Entry(entry.Key()))
	}
	return paths
}

// InContainers returns the path of a field in each container of Next.
func (c Change) InContainers(dotted string) []value.Path {
	paths := c.Containers()
	for i, at := range paths {
		paths[i] = at.To(dotted)
	}
	return paths
}

// VolumesAndMounts returns the paths of the list of volumes and of each list of mounts.
func (c Change) VolumesAndMounts() []value.Path {
	return append([]value.Path{c.Shape.Volumes()}, c.InContainers("volume_mounts")...)
}

// TwinIsOpen reports whether a value that is known only at apply leaves open which
// live container, if any, the one at a path is.
func (c Change) TwinIsOpen(container value.Path) bool {
	return c.Next.At(container.Parent()).HasUnknownKey() && c.State.At(container) == nil
}

// Facing returns the part of State that Terraform compares a part of Next with:
// the one in the same position, which may be another container's.
func (c Change) Facing(at value.Path) *value.Value {
	if positions := c.Next.ByPosition(at); len(positions) == len(at) {
		return c.State.At(positions)
	}
	return nil
}

// DescribeContainer names a container for people.
func DescribeContainer(resource *value.Value, at value.Path) string {
	if name := resource.At(at).Name(); name != "" {
		return fmt.Sprintf("the container %q", name)
	}
	return "the container " + strings.TrimSuffix(resource.Describe(at.To("image")), ".image")
}
