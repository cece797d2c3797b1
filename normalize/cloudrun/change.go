package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// A Change is all that a rule knows of one resource in one call. Its values are
// paired: a container or a mount has the same key in each, so one path names it in all.
type Change struct {
	Shape *Shape
	// State is what Terraform's state held when the call began. It is null at creation.
	State *value.Value
	// Live is the object as it is now: in the Apply of a resource with a list it was
	// just read, and otherwise it is State.
	Live *value.Value
	// Config is the configuration as it is written, whatever ignore_changes says.
	// It is null in Read.
	Config *value.Value
	// Next is the value that the rules edit: the planned state in Plan, the object
	// just read in Read, and what will be sent in Apply. Upstream is Next before any rule.
	Next, Upstream *value.Value

	LastWrite record.View
	Decisions merge.Decisions
	// Only Plan knows the lists, and the configuration after ignore_changes.
	lists   Lists
	applied *value.Value
}

// ContainerKeys say which containers of a change's values are the same one.
type ContainerKeys struct{ State, Config, Next []string }

// containerKeys pairs the containers of State and Config with those of Next.
func (c Change) containerKeys() ContainerKeys {
	config, next := c.Shape.containersIn(c.Config), c.Shape.containersIn(c.Next)
	// Under ignore_changes, Next may not start with the configured containers.
	describes := len(config) > 0 && len(config) <= len(next) &&
		slices.EqualFunc(config, next[:len(config)], func(declared, planned container) bool { return declared.name == "" || declared.name == planned.name })
	if describes {
		// Upstream lends a container the port, and on v1 the name, of whichever one had its position.
		for i := copy(next, config); i < len(next); i++ {
			if next[i].name == "" {
				next[i].key = value.UnnamedKey(len(config) + i)
			}
		}
	}
	keys := ContainerKeys{State: keysAfter(c.Shape.containersIn(c.State), next)}
	if !describes {
		keys.Config = keysAfter(config, next)
	}
	if keys.Next = keysOfContainers(next); describes {
		keys.Config = keys.Next[:len(config)]
	}
	return keys
}

// paired returns the change with the keys on its containers, and its mounts paired.
func (c Change) paired(keys ContainerKeys) Change {
	s := c.Shape
	c.Config = s.withContainerKeys(c.Config, keys.Config)
	c.Next = s.withContainerKeys(c.Next, keys.Next)
	c.Next = c.withMountKeysOf(c.Config, c.Next)
	c.State = c.withMountKeysOf(c.Next, s.withContainerKeys(c.State, keys.State))
	c.Live, c.Upstream = c.State, c.Next
	return c
}

// pairedWithState returns a later reading of the object with the keys that State has.
func (c Change) pairedWithState(object *value.Value) *value.Value {
	keys := keysAfter(c.Shape.containersIn(object), c.Shape.containersIn(c.State))
	return c.withMountKeysOf(c.Next, c.Shape.withContainerKeys(object, keys))
}

// pairedRecord returns a record with the keys that its containers have now. It knows
// them by name alone, so one that has been renamed is found through State.
func (c Change) pairedRecord(r *record.Record) *record.Record {
	old, now := make([]container, len(r.Containers)), c.Shape.containersIn(c.State)
	for i, key := range r.Containers {
		old[i] = container{key: key, name: value.NameInKey(key)}
		old[i].takesPort = c.Shape.Serves && (len(old) == 1 || r.Paths[c.Shape.Containers().Entry(key).To("ports").String()].Declared != "")
	}
	for _, declared := range c.Shape.containersIn(c.Config) {
		i := slices.Index(keysOfContainers(now), declared.key)
		switch known := slices.Contains(r.Containers, declared.key); {
		case i < 0 && known:
			now = append(now, declared)
		case known:
			now[i].name = declared.name
		}
	}
	return r.Renamed(c.Shape.Containers(), keysAfter(old, now))
}

// withMountKeysOf gives a mount whose path differs the key of the model's mount of the same volume.
func (c Change) withMountKeysOf(model, resource *value.Value) *value.Value {
	for _, at := range c.InContainers("volume_mounts") {
		list, twins := resource.At(at), model.At(at)
		if list.Len() == 0 || twins.HasUnknownKey() {
			continue
		}
		mounts, sameKey := slices.Clone(list.Parts()), func(a, b *value.Value) bool { return a.Key() == b.Key() }
		for n, p := range value.PairBy((*value.Value).Name, list.Parts(), twins.Parts(), sameKey, value.Any) {
			if p != value.Unpaired {
				mounts[p] = mounts[p].WithKey(twins.Parts()[n].Key())
			}
		}
		if !slices.Equal(mounts, list.Parts()) {
			resource = resource.With(at, list.WithParts(mounts))
		}
	}
	return resource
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

// twinIsOpen reports whether a value that is known only at apply leaves open which
// live container, if any, the one at a path is.
func (c Change) twinIsOpen(container value.Path) bool {
	return c.Next.At(container.Parent()).HasUnknownKey() && c.Live.At(container) == nil
}

// facing returns the part of State that Terraform compares a part of Next with:
// the one in the same position, which may be another container's.
func (c Change) facing(at value.Path) *value.Value {
	if positions := c.Next.ByPosition(at); len(positions) == len(at) {
		return c.State.At(positions)
	}
	return nil
}
