package normalize

import (
	"cmp"
	"maps"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
	"runshim/normalize/value"
)

// IgnoreChanges is the List of a Drift that ignore_changes keeps.
const IgnoreChanges = "ignore_changes"

// A Drift is one place where the live object is not as the configuration says.
type Drift struct {
	// Field names the place as a list would.
	Field string
	// List is the mode of the list that covers it, IgnoreChanges, or "". Kept says that the plan leaves it as it is.
	List string
	Kept bool
	// Image is set for a container's image, and Traffic for the whole of the traffic.
	Image, Traffic bool
	// Untrusted is set for an image that trusted_images does not allow.
	Untrusted bool
	// Live and Configured are text, or JSON for a list or a block. They may be sensitive.
	Live, Configured     string
	IsLive, IsConfigured bool
	// LiveAt is its path in the state and ConfiguredAt that in the configuration,
	// by position, as Terraform marks sensitive values. A side that lacks it has nil.
	LiveAt, ConfiguredAt value.Path
}

// drift returns what the plan would change if nothing kept anything, and traffic that was moved
// while the configuration has none. It leaves out the user's own edits that the real plan makes.
func (p *plan) drift() []Drift {
	ignored := p.ignoredPaths()
	paths := p.listable(p.unkept(ignored))
	for _, at := range rules.OmittedSettings(p.Change) {
		if !slices.ContainsFunc(paths, func(other value.Path) bool { return overlap(other, at) }) {
			paths = append(paths, at)
		}
	}
	if p.Shape.Traffic != nil && !p.Config.At(p.Shape.Traffic).IsDeclared() {
		paths = slices.DeleteFunc(paths, p.Shape.IsTraffic)
		if !slices.Equal(p.Shape.Targets(p.State.At(p.Shape.Traffic)), p.Shape.Targets(nil)) {
			paths = append(paths, p.Shape.Traffic)
		}
	}
	var rows []Drift
	state, next := p.Shape.Settings(p.State), p.Shape.Settings(p.Next)
	for _, at := range paths {
		d := p.driftAt(at, state.At(at))
		d.Kept = value.Same(state.At(at), next.At(at))
		isOwnEdit := !d.Kept && (p.isEdited(at) || !next.At(at).IsWhollyKnown())
		if cloudrun.IsLocal(at) || isOwnEdit && !d.Untrusted {
			continue
		}
		for _, mode := range slices.Backward(merge.Modes()) {
			if d.Kept && p.Decisions.Reach(mode, at) {
				d.List = cmp.Or(d.List, mode.String()) // a list names only a part of it
			}
		}
		if d.Kept && slices.ContainsFunc(ignored, func(kept value.Path) bool { return overlap(kept, at) }) {
			d.List = IgnoreChanges
		}
		rows = append(rows, d)
	}
	return rows
}

// isEdited reports whether the user has edited the setting at a path since Terraform's last write.
func (p *plan) isEdited(at value.Path) bool {
	return p.LastWrite.EditedSince(at) || p.Shape.IsTraffic(at) && slices.ContainsFunc(p.LastWrite.EditedPaths(), p.Shape.IsTraffic)
}

// driftOfTainted returns the images and traffic that the replacement of a tainted resource
// does not keep. Upstream plans no update of one, so no other field can be compared.
func (p *plan) driftOfTainted() []Drift {
	paths := slices.DeleteFunc(p.Shape.ImagesIn(p.State), func(at value.Path) bool { return value.Same(p.State.At(at), p.Config.At(at)) })
	if !maps.Equal(p.Shape.Shares(p.State), p.Shape.Shares(p.Config)) {
		paths = append(paths, p.Shape.Traffic)
	}
	var rows []Drift
	for _, at := range paths {
		if d := p.driftAt(at, p.State.At(at)); d.Untrusted || !p.isEdited(at) {
			rows = append(rows, d)
		}
	}
	return rows
}

// driftAt describes the live and the configured value at a path, as one that is not kept.
func (p *plan) driftAt(at value.Path, live *value.Value) Drift {
	configured := p.Config.At(at)
	d := Drift{
		Field: string(p.FieldAt(at, true)), List: p.Decisions.Claim(at).Mode.String(),
		Image: at.Last() == value.Step{Kind: value.Attr, Name: "image"}, Traffic: p.Shape.IsTraffic(at),
		IsConfigured: configured.IsDeclared(),
	}
	d.IsLive = d.Traffic || live.Exists() && (!live.IsEmpty() || live.ZeroIsSetting())
	d.Untrusted = d.Image && p.isUntrusted(at)
	text := func(v *value.Value) string {
		if d.Traffic && v.IsWhollyKnown() {
			return p.Shape.DescribeTraffic(v)
		}
		return display(v)
	}
	if d.IsLive {
		d.Live, d.LiveAt = text(live), p.State.ByPosition(at)
	}
	if d.IsConfigured {
		d.Configured, d.ConfiguredAt = text(configured), p.Config.ByPosition(at)
	}
	return d
}

// listable returns the paths at which a plan changes the state, as a list must name them
// to keep what is live. A container or an alternative that only one side has is kept
// only as a whole, and so is traffic. The container's image is named too, since people look for it.
func (p *plan) listable(planned *value.Value) []value.Path {
	var paths []value.Path
	add := func(at value.Path) {
		if !slices.ContainsFunc(paths, at.Equal) {
			paths = append(paths, at)
		}
	}
	oneSided := func(at value.Path) bool { return p.State.At(at).Exists() != planned.At(at).Exists() }
	for _, at := range p.Shape.ChangedSettings(p.State, planned) {
		whole := at
		for end := len(at) - 1; end > 0; end-- {
			role := cloudrun.Layout.RoleOf(at[:end])
			if role == value.Host && oneSided(at[:end]) || role == value.Choice && (oneSided(at[:end]) || end+2 < len(at) && oneSided(at[:end+2])) {
				whole = at[:end]
			}
		}
		if p.Shape.IsTraffic(at) {
			whole = p.Shape.Traffic
		}
		if at.Last().Name == "image" {
			add(at)
		}
		add(whole)
	}
	return paths
}

// display writes a setting for people. A plain variable is its value.
func display(v *value.Value) string {
	switch {
	case !v.IsWhollyKnown():
		return "(known after apply)"
	case v.Type().IsPrimitiveType():
		return v.Text()
	case v.Type().IsObjectType() && !v.Get("value").IsEmpty():
		return v.Get("value").Text()
	}
	ty := value.SetsAsLists(v.Type())
	text, _ := ctyjson.Marshal(v.Cty(ty), ty)
	return string(text)
}
