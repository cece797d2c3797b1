package cloudrun

import (
	"strconv"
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
func (c Change) Containers() []value.Path { return c.entries(c.Shape.Containers()) }

func (c Change) entries(list value.Path) []value.Path {
	var paths []value.Path
	for _, entry := range c.Next.At(list).Parts() {
		paths = append(paths, list.Entry(entry.Key()))
	}
	return paths
}

// InContainers returns the path of a field in each container of Next.
func (c Change) InContainers(dotted string) []value.Path { return inEach(c.Containers(), dotted) }

// InContainersAndSandboxes returns the path of a field in each container and each sandbox of Next.
func (c Change) InContainersAndSandboxes(dotted string) []value.Path {
	return inEach(append(c.Containers(), c.entries(c.Shape.Sandboxes())...), dotted)
}

// Mounts returns the path of each list of mounts in Next.
func (c Change) Mounts() []value.Path { return c.InContainersAndSandboxes("volume_mounts") }

func inEach(paths []value.Path, dotted string) []value.Path {
	for i, at := range paths {
		paths[i] = at.To(dotted)
	}
	return paths
}

// VolumesAndMounts returns the paths of the list of volumes and of each list of mounts.
func (c Change) VolumesAndMounts() []value.Path {
	return append([]value.Path{c.Shape.Volumes()}, c.Mounts()...)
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

// DescribeContainer names a container or a sandbox for people.
func DescribeContainer(resource *value.Value, at value.Path) string {
	kind := "the container "
	if isSandbox(at) {
		kind = "the sandbox "
	}
	if name := resource.At(at).Name(); name != "" {
		return kind + strconv.Quote(name)
	}
	return kind + strings.TrimSuffix(resource.Describe(at.To("image")), ".image")
}

func isSandbox(entry value.Path) bool { return entry.Attribute() == "templates" }
