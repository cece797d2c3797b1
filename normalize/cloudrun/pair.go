package cloudrun

import (
	"slices"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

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

// Paired returns the change with its containers paired. Its LastWrite is the record, if
// that is one of this object.
func (c Change) Paired(last *record.Record) (Change, ContainerKeys) {
	keys := c.containerKeys()
	c = c.PairedAs(keys, nil)
	if last.IsOf(c.Shape.Object(c.State)) {
		c.LastWrite = record.ViewOf(c.PairedRecord(last), c.Config, c.Shape.Object(c.State))
	}
	return c, keys
}

// PairedAs is Paired for the apply of a plan, which has found the keys and given them to the record.
func (c Change) PairedAs(keys ContainerKeys, last *record.Record) Change {
	s := c.Shape
	if keys.Next == nil {
		keys = c.containerKeys() // The plan had nothing to hand on.
	}
	c.Config = s.withContainerKeys(c.Config, keys.Config)
	c.Next = s.withContainerKeys(c.Next, keys.Next)
	c.Next = c.withMountKeysOf(c.Config, c.Next)
	c.State = c.withMountKeysOf(c.Next, s.withContainerKeys(c.State, keys.State))
	c.AfterIgnoreChanges = c.withMountKeysOf(c.Config, s.withContainerKeys(c.AfterIgnoreChanges, keys.Next))
	c.Upstream, c.LastWrite = c.Next, record.ViewOf(last, c.Config, s.Object(c.State))
	return c
}

// PairedWithState returns a later reading of the object with the keys that State has.
func (c Change) PairedWithState(object *value.Value) *value.Value {
	keys := keysAfter(c.Shape.containersIn(object), c.Shape.containersIn(c.State))
	return c.withMountKeysOf(c.Next, c.Shape.withContainerKeys(object, keys))
}

// PairedRecord returns a record with the keys that its containers have now. It knows
// them by name alone, so one that has been renamed is found through State.
func (c Change) PairedRecord(r *record.Record) *record.Record {
	r = r.KeyedByName(c.Shape.Sandboxes(), c.Config, c.State)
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
	for _, at := range c.Mounts() {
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
