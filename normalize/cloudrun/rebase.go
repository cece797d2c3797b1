package cloudrun

import (
	"fmt"
	"maps"
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// Rebase returns the request that makes the changes from State to Next to the live
// object, which has the keys of State. Placeholders are entries of Next that are no change.
// The error says that the containers cannot be told apart.
func (c Change) Rebase(live *value.Value, placeholders []value.Path) (*Request, error) {
	for _, at := range placeholders {
		c.Next = c.Next.With(at, nil)
	}
	if err := c.checkEditedContainers(live); err != nil {
		return nil, err
	}
	r := &Request{Draft: Draft{Change: c}, Prior: live, base: c.State}
	r.State = live
	r.Next = merge.ThreeWay{Layout: Layout, IsOutput: c.Shape.isOutput}.Merge(c.State, c.Next, live)
	if r.Next == c.Upstream && live == c.State {
		return r, nil
	}
	for _, e := range slices.Concat(r.sendLiveVersion(), r.dropNeedsOfReplacedImages(), r.keepMountsWithVolumes(), r.mergeSecretAliases()) {
		r.edit(e)
	}
	return r, nil
}

// checkEditedContainers fails if a container that the plan edits is gone, and one that
// is new may be the same under another name. Bringing it back would run it twice.
func (c Change) checkEditedContainers(live *value.Value) error {
	state, now := c.Shape.ContainersOf(c.State), c.Shape.ContainersOf(live)
	isNew := slices.IndexFunc(now.Parts(), func(container *value.Value) bool { return !state.Has(container) })
	for _, planned := range c.Shape.ContainersOf(c.Next).Parts() {
		if isNew >= 0 && state.Has(planned) && !now.Has(planned) && !value.Same(planned, state.Get(planned.Key())) {
			return fmt.Errorf("runshim cannot tell which container is which: since the plan was made, %s has appeared and one that the plan edits has gone",
				DescribeContainer(live, c.Shape.Containers().Entry(now.Parts()[isNew].Key())))
		}
	}
	return nil
}

// sendLiveVersion is for v1, which refuses the version that the plan saw.
func (r *Request) sendLiveVersion() []Edit {
	if !r.Shape.IsV1Service() {
		return nil
	}
	return []Edit{r.Keep(r.Shape.Version)}
}

// dropNeedsOfReplacedImages keeps the plan's image from inheriting the base image or
// the source of one that was deployed after the plan.
func (r *Request) dropNeedsOfReplacedImages() []Edit {
	stays := func(image value.Path) bool { return value.Same(r.State.At(image), r.Next.At(image)) }
	var edits []Edit
	for _, at := range r.NeededByImages() {
		if !slices.ContainsFunc(r.ImagesThatNeed(at), stays) && !value.Same(r.Upstream.At(at), r.Next.At(at)) {
			edits = append(edits, Put(at, r.Upstream.At(at)))
		}
	}
	return edits
}

// keepMountsWithVolumes leaves no mount without its volume, which the server would
// refuse. A mount that others added goes with a volume that the plan deletes, and a
// planned mount brings back a volume that others deleted.
func (r *Request) keepMountsWithVolumes() []Edit {
	var edits []Edit
	for _, list := range r.Mounts() {
		for _, mount := range r.Next.At(list).Parts() {
			switch at, volume := list.Entry(mount.Key()), r.Shape.Volumes().Entry(mount.Name()); {
			case r.Next.At(volume).Exists():
			case r.Upstream.At(at) != nil && r.Upstream.At(volume).Exists():
				edits = append(edits, Put(volume, r.Upstream.At(volume)))
			case r.Upstream.At(at) == nil && r.State.At(volume).Exists():
				edits = append(edits, Remove(at))
			}
		}
	}
	return edits
}

// mergeSecretAliases takes apart the one annotation that holds the aliases of many
// variables, where both the plan and someone else have changed it.
func (r *Request) mergeSecretAliases() []Edit {
	at := r.Shape.SecretAliasesPath()
	if at == nil || value.Same(r.base.At(at), r.State.At(at)) || value.Same(r.base.At(at), r.Upstream.At(at)) {
		return nil
	}
	before, planned, merged := ParseSecretAliases(r.base.At(at)), ParseSecretAliases(r.Upstream.At(at)), ParseSecretAliases(r.State.At(at))
	maps.DeleteFunc(merged, func(alias, _ string) bool { return before[alias] != "" && planned[alias] == "" })
	for alias, secret := range planned {
		if secret != before[alias] {
			merged[alias] = secret
		}
	}
	return []Edit{Put(at, merged.Annotation())}
}
