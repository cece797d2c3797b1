package model

import (
	"slices"
	"strconv"
)

// A Change is one resource in one call. Its values are paired: a container or a
// mount has the same key in each of them, so one path names it in all.
type Change struct {
	Shape *Shape
	// State is what Terraform's state held when the call began. It is null at creation.
	State *Value
	// Live is the latest reading of the object that a list goes by. In the Apply
	// of a resource with a list it was read just now. Otherwise it is State.
	Live *Value
	// Config is the configuration as it is written, whatever ignore_changes says.
	// It is null in Read.
	Config *Value
	// Next is the value that the rules edit: the planned state in Plan, the object
	// just read in Read, and what will be sent in Apply.
	Next *Value
}

// Paired returns the change with its values paired.
func (c Change) Paired() Change {
	if c.Shape.Spec == nil {
		return c
	}
	s, readAgain := c.Shape, c.Live != c.State
	keys := s.ContainerKeys(c.Next)
	if declared := s.ContainerKeys(c.Config); c.configDescribesContainers() {
		// On v1, upstream lends a container with no name the name of whichever
		// one had its position.
		copy(keys, declared)
		for i := len(declared); i < len(keys); i++ {
			if nameInKey(keys[i]) == "" {
				keys[i] = unnamedPrefix + strconv.Itoa(len(declared)+i)
			}
		}
		c.Next = s.rekeyed(c.Next, keys)
	} else {
		c.Config = s.WithContainerKeys(c.Config, keys)
	}
	c.State = c.pairMounts(s.WithContainerKeys(c.State, keys))
	if readAgain {
		c.Live = c.pairMounts(s.WithContainerKeys(c.Live, keys))
	} else {
		c.Live = c.State
	}
	return c
}

// configDescribesContainers reports whether Next starts with the configured
// containers. Under ignore_changes it may not.
func (c Change) configDescribesContainers() bool {
	config, next := c.Shape.ContainersOf(c.Config).Parts(), c.Shape.ContainersOf(c.Next).Parts()
	return len(config) > 0 && len(config) <= len(next) && slices.EqualFunc(config, next[:len(config)], func(declared, planned *Value) bool {
		return declared.Name() == "" || declared.Name() == planned.Name()
	})
}

// pairMounts gives a mount whose path has changed the key of Next's mount of
// the same volume.
func (c Change) pairMounts(resource *Value) *Value {
	for _, at := range c.InContainers("volume_mounts") {
		list, next := resource.At(at), c.Next.At(at)
		if list.Len() == 0 || next.HasUnknownKey() {
			continue
		}
		mounts, sameKey := slices.Clone(list.parts), func(a, b *Value) bool { return a.key == b.key }
		for n, p := range pairBy((*Value).Name, list.parts, next.Parts(), sameKey, Any) {
			if p != Unpaired {
				mounts[p] = mounts[p].WithKey(next.parts[n].key)
			}
		}
		if !slices.Equal(mounts, list.parts) {
			resource = resource.With(at, list.WithParts(mounts), nil)
		}
	}
	return resource
}

// Containers returns the path of each container in Next.
func (c Change) Containers() []Path {
	var paths []Path
	for _, key := range c.Shape.ContainerKeys(c.Next) {
		paths = append(paths, c.Shape.Containers().Entry(key))
	}
	return paths
}

// InContainers returns the path of a field in each container of Next.
func (c Change) InContainers(dotted string) []Path {
	paths := c.Containers()
	for i, at := range paths {
		paths[i] = at.To(dotted)
	}
	return paths
}

// VolumesAndMounts returns the paths of the list of volumes and of each list of mounts.
func (c Change) VolumesAndMounts() []Path {
	if c.Shape.Spec == nil {
		return nil
	}
	return append([]Path{c.Shape.Volumes()}, c.InContainers("volume_mounts")...)
}

// Undecided reports whether a name that is known only at apply leaves open which
// live container, if any, the one at a path is.
func (c Change) Undecided(container Path) bool {
	return c.Next.At(container.Parent()).HasUnknownKey() && c.Live.At(container) == nil
}

// Facing returns the part of State that Terraform compares a part of Next with:
// the one in the same position, which may be another container's.
func (c Change) Facing(at Path) *Value {
	if positions := c.Next.ByPosition(at); len(positions) == len(at) {
		return c.State.At(positions)
	}
	return nil
}
