package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/explain"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// Keep puts the values that the decisions leave to others into a plan.
func (l Selection) Keep(d *cloudrun.Draft) {
	for _, mode := range merge.Modes() {
		if mode.HandsOver() && d.Decisions.Reach(mode, nil) {
			for _, step := range []func(cloudrun.Change, merge.Mode) []cloudrun.Edit{l.keepListed, keepOwnKeys, keepMountsWithVolumes, keepSecretAliases} {
				d.Edit(mode.String(), step(d.Change, mode)...)
			}
		}
	}
	l.KeepOrder(d)
}

// Made reports whether a hit is that of a list, and not of a rule.
func Made(hit explain.Hit) bool {
	return slices.ContainsFunc(merge.Modes(), func(mode merge.Mode) bool { return mode.String() == hit.Rule })
}

func (l Selection) keepListed(c cloudrun.Change, mode merge.Mode) []cloudrun.Edit {
	side := func(resource *value.Value) merge.Side {
		return merge.Side{Resource: resource, Settings: c.Shape.Settings(resource)}
	}
	var edits []cloudrun.Edit
	for _, e := range c.Decisions.Merge(cloudrun.Layout, mode, side(c.Next), side(c.State)) {
		switch e.Owner {
		case merge.Theirs:
			edits = append(edits, c.KeepSetting(e.At)...)
		case merge.Undecided:
			edits = append(edits, c.PostponeSetting(e.At)...)
		default:
			edits = append(edits, l.putEntries(c, e.At, e.Entries))
		}
	}
	return edits
}

// putEntries gives a list its merged entries, in an order that prints no secret.
// Terraform marks a sensitive value by its position in the configuration, so when a
// list loses an entry, only those that do not change may close the gap. If another
// would have to move, the lost one stays in the plan, and the apply takes it out.
func (l Selection) putEntries(c cloudrun.Change, at value.Path, merged []*value.Value) cloudrun.Edit {
	state, next := c.State.At(at), c.Next.At(at)
	merged = c.UndeclaredLast(at, merged)
	lost := slices.DeleteFunc(slices.Clone(next.Parts()), next.WithParts(merged).Has)
	if len(lost) == 0 || !next.Type().IsListType() || l.orderKeptBy() != merge.Unlisted {
		return cloudrun.Put(at, next.WithParts(merged))
	}
	if inOrder := next.WithParts(value.InOrderOf(state.Parts(), merged)); value.Same(state, inOrder) {
		return cloudrun.Put(at, inOrder)
	}
	if !next.IsWhollyKnown() {
		return c.Postpone(at)
	}
	placed := value.InSlotsOf(next.Parts(), merged)
	for i, entry := range placed {
		unchanged := value.Same(entry, state.Get(entry.Key())) || c.Decisions.Owner(at.Entry(entry.Key())) == merge.Theirs
		if was := next.Position(entry.Key()); was >= 0 && was != i && !unchanged {
			return cloudrun.Put(at, next.WithParts(value.InSlotsOf(next.Parts(), append(lost, merged...))))
		}
	}
	return cloudrun.Put(at, next.WithParts(placed))
}

// Placeholders returns the entries that others have removed, and that a finished plan holds
// only to keep later ones in place.
func Placeholders(c cloudrun.Change) []value.Path {
	var paths []value.Path
	cloudrun.Layout.Walk(nil, c.Next, func(at value.Path, _ *value.Value) bool {
		isLive := c.State.At(at) != nil
		if !isLive && at.Last().Kind == value.Entry && c.Decisions.Owner(at) == merge.Theirs {
			paths = append(paths, at)
		}
		return isLive && c.Decisions.HandOver(at)
	})
	return paths
}

// keepOwnKeys is for an ignored label or annotation that the user adds or deletes
// while it is live with that value. Only upstream's own maps of keys would change.
func keepOwnKeys(c cloudrun.Change, mode merge.Mode) []cloudrun.Edit {
	var edits []cloudrun.Edit
	for _, kind := range cloudrun.KeyKinds {
		m := c.ResourceKeys(kind)
		for _, key := range value.KeysOf(c.State.At(m.Own), c.Next.At(m.Own)) {
			if at := m.Own.Key(key); m.IsSplit() && !mode.NeedsRecord() && c.Decisions.Claim(at).Mode == mode && c.Decisions.Owner(at) == merge.Theirs {
				edits = append(edits, c.KeepSetting(at)...)
			}
		}
	}
	return edits
}

// keepMountsWithVolumes leaves no mount without its volume, which the server would
// refuse. A mount that others added goes with a volume that the user deletes, and a
// planned mount brings back a volume that others deleted.
func keepMountsWithVolumes(c cloudrun.Change, mode merge.Mode) []cloudrun.Edit {
	volumes := c.Next.At(c.Shape.Volumes())
	var edits []cloudrun.Edit
	for _, list := range c.Mounts() {
		for _, mount := range c.Next.At(list).Parts() {
			at, volume := list.Entry(mount.Key()), c.Shape.Volumes().Entry(mount.Name())
			switch planned := c.Upstream.At(at) != nil; {
			case volumes.Get(mount.Name()).Exists():
			case planned && c.Upstream.At(volume).Exists():
				edits = append(edits, cloudrun.Put(volume, c.Upstream.At(volume)))
			case planned || c.Decisions.Claim(at).Mode != mode:
			case !volumes.IsKnown() || volumes.HasUnknownKey():
				edits = append(edits, c.Postpone(at))
			default:
				edits = append(edits, cloudrun.Remove(at))
			}
		}
	}
	return edits
}

// PostponeIfOpen is for a plan that does not know all its lists yet. One of
// them may keep any value that someone else has changed, so what becomes of those
// is known only at apply.
func (l Selection) PostponeIfOpen(d *cloudrun.Draft) {
	c := d.Change
	if !l.Open || c.Shape.Mapping {
		return
	}
	for _, at := range c.Shape.ChangedSettings(c.State, c.Next) {
		if !cloudrun.IsLocal(at) && !slices.Contains(merge.Annotations(), at.Last().Name) && !c.LastWrite.EditedSince(at) {
			d.Edit(merge.Ignore.String(), c.PostponeSetting(at)...)
		}
	}
}
