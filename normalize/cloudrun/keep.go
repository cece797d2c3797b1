package cloudrun

import (
	"slices"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// listRule completes the rule for one kind of list. Plan and Apply run the same
// merge, by the decisions that the plan has made.
func listRule(mode merge.Mode, r Rule) Rule {
	ifListed := func(steps ...func(Change, merge.Mode) []Edit) []Step {
		var out []Step
		for _, step := range steps {
			out = append(out, func(c Change) []Edit {
				if !mode.HandsOver() || !c.Decisions.Reach(mode, nil) {
					return nil
				}
				return step(c, mode)
			})
		}
		return out
	}
	r.Name = mode.String()
	r.Plan = append(ifListed(keepListed, keepOwnKeys, keepMountsWithVolumes, keepSecretAliases), keepOrder(mode), planEmptyList(mode))
	r.Apply = ifListed(catchUp, keepListed, keepMountsWithVolumes, keepSecretAliases)
	return r
}

func keepListed(c Change, mode merge.Mode) []Edit {
	side := func(resource *value.Value) merge.Side {
		return merge.Side{Resource: resource, Settings: c.Shape.Settings(resource)}
	}
	var edits []Edit
	for _, e := range c.Decisions.Merge(layout, mode, side(c.Next), side(c.Live)) {
		switch e.Owner {
		case merge.Theirs:
			edits = append(edits, c.keepSetting(e.At)...)
		case merge.Undecided:
			edits = append(edits, c.postponeSetting(e.At)...)
		default:
			edits = append(edits, c.putEntries(e.At, e.Entries))
		}
	}
	return edits
}

// putEntries gives a list its merged entries, in an order that prints no secret.
// Terraform marks a sensitive value by its position in the configuration, so when a
// list loses an entry, only those that do not change may close the gap. If another
// would have to move, the lost one stays in the plan, and the apply takes it out.
func (c Change) putEntries(at value.Path, merged []*value.Value) Edit {
	state, next := c.State.At(at), c.Next.At(at)
	merged = c.undeclaredLast(at, merged)
	lost := slices.DeleteFunc(slices.Clone(next.Parts()), next.WithParts(merged).Has)
	if isApply := c.Live != c.State; isApply || len(lost) == 0 || !next.Type().IsListType() || c.lists.keepsOrder(merge.Ignore) {
		return put(at, next.WithParts(merged))
	}
	if inOrder := next.WithParts(value.InOrderOf(state.Parts(), merged)); value.Same(state, inOrder) {
		return put(at, inOrder)
	}
	if !next.IsWhollyKnown() {
		return c.postpone(at)
	}
	placed := value.InSlotsOf(next.Parts(), merged)
	for i, entry := range placed {
		unchanged := value.Same(entry, state.Get(entry.Key())) || c.Decisions.Owner(at.Entry(entry.Key())) == merge.Theirs
		if was := next.Position(entry.Key()); was >= 0 && was != i && !unchanged {
			return put(at, next.WithParts(value.InSlotsOf(next.Parts(), append(lost, merged...))))
		}
	}
	return put(at, next.WithParts(placed))
}

// keepOwnKeys is for an ignored label or annotation that the user adds or deletes
// while it is live with that value. Only upstream's own maps of keys would change.
func keepOwnKeys(c Change, mode merge.Mode) []Edit {
	var edits []Edit
	for _, kind := range keyKinds {
		m := c.resourceKeys(kind)
		for _, key := range value.KeysOf(c.State.At(m.Own), c.Next.At(m.Own)) {
			if at := m.Own.Key(key); m.IsSplit() && !mode.NeedsRecord() && c.Decisions.Claim(at).Mode == mode && c.Decisions.Owner(at) == merge.Theirs {
				edits = append(edits, c.keepSetting(at)...)
			}
		}
	}
	return edits
}

// keepMountsWithVolumes leaves no mount without its volume, which the server would
// refuse. A mount that others added goes with a volume that the user deletes, and a
// planned mount brings back a volume that others deleted.
func keepMountsWithVolumes(c Change, mode merge.Mode) []Edit {
	volumes := c.Next.At(c.Shape.Volumes())
	var edits []Edit
	for _, list := range c.InContainers("volume_mounts") {
		for _, mount := range c.Next.At(list).Parts() {
			at, volume := list.Entry(mount.Key()), c.Shape.Volumes().Entry(mount.Name())
			switch planned := c.Upstream.At(at) != nil; {
			case volumes.Get(mount.Name()).Exists():
			case planned && c.Upstream.At(volume).Exists():
				edits = append(edits, put(volume, c.Upstream.At(volume)))
			case planned || c.Decisions.Claim(at).Mode != mode:
			case !volumes.IsKnown() || volumes.HasUnknownKey():
				edits = append(edits, c.postpone(at))
			default:
				edits = append(edits, remove(at))
			}
		}
	}
	return edits
}

// catchUp makes an update fit the object as it is now, and not as the plan saw it.
// Upstream would send the plan's values of the labels and annotations that it does
// not manage, and so undo a deploy's. On v1 it would send the plan's version, which
// the server refuses.
func catchUp(c Change, _ merge.Mode) []Edit {
	var edits []Edit
	if isV1Service(c.Shape) {
		edits = append(edits, c.keep(c.Shape.Version))
	}
	for _, kind := range keyKinds {
		m := c.resourceKeys(kind)
		for _, key := range value.KeysOf(c.State.At(m.All), c.Live.At(m.All)) {
			if at := m.Managed.Key(key); m.IsSplit() && c.Next.At(at).IsNull() && c.State.At(at).IsNull() {
				edits = append(edits, c.keep(m.All.Key(key)))
			}
		}
	}
	return edits
}

// planEmptyList returns the step that plans an empty annotation of the mode as none.
// Upstream does not send an empty value, and so would plan to set it for ever.
func planEmptyList(mode merge.Mode) Step {
	return func(c Change) []Edit {
		m := c.resourceKeys(annotations)
		if planned := c.Next.At(m.Own).Get(mode.Annotation()); !planned.Exists() || planned.Text() != "" {
			return nil
		}
		var edits []Edit
		for _, in := range m.Paths() {
			if at := in.Key(mode.Annotation()); c.State.At(at).IsEmpty() {
				edits = append(edits, c.keep(at))
			} else {
				edits = append(edits, remove(at))
			}
		}
		return edits
	}
}
