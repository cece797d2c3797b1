package keep

import (
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// MountsWithVolumes returns the step that leaves no mount without its volume,
// which the server would refuse. A mount that others added goes with a volume
// that the user deletes, and a declared mount brings back a volume that others
// deleted.
func MountsWithVolumes(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) {
			return nil
		}
		volumes := c.Next.At(c.Shape.Volumes())
		var edits []rule.Edit
		for _, list := range c.InContainers("volume_mounts") {
			for _, mount := range c.Next.At(list).Parts() {
				at, volume := list.Entry(mount.Key()), c.Shape.Volumes().Entry(mount.Name())
				declared := c.Config.At(at) != nil
				switch {
				case volumes.Get(mount.Name()).Exists():
				case !declared && c.Owners.Claim(at).Mode != mode:
				case !declared && (!volumes.IsKnown() || volumes.HasUnknownKey()):
					edits = append(edits, c.Postpone(at))
				case !declared:
					edits = append(edits, rule.Remove(at))
				case c.Upstream.At(volume).Exists():
					edits = append(edits, rule.Put(volume, c.Upstream.At(volume)))
				}
			}
		}
		return edits
	}
}
