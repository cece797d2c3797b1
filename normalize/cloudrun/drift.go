package cloudrun

import (
	"cmp"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// A Drift is one place where the live object is not as the configuration says.
type Drift struct {
	// Field names the place as a list would.
	Field string
	// List is the mode of the list that covers it, or "". Kept says that the plan leaves it as it is.
	List  string
	Kept  bool
	Image bool
	// Live and Configured are text, or JSON for a list or a block. They may be sensitive.
	Live, Configured     string
	IsLive, IsConfigured bool
	// LiveAt is its path in the state and ConfiguredAt that in the configuration,
	// by position, as Terraform marks sensitive values. A side that lacks it has nil.
	LiveAt, ConfiguredAt value.Path
}

// Drift returns what the unlisted plan, made with no lists, would change. It leaves out
// the user's own edits that the real plan makes. Images come first.
func (c Change) Drift(unlisted *value.Value) []Drift {
	var images, others []Drift
	state, next := c.Shape.Settings(c.State), c.Shape.Settings(c.Next)
	for _, at := range c.listable(unlisted) {
		live, configured := state.At(at), c.Config.At(at)
		kept := value.Same(live, next.At(at))
		if IsLocal(at) || !kept && (c.LastWrite.EditedSince(at) || !next.At(at).IsWhollyKnown()) {
			continue
		}
		d := Drift{
			Field: string(c.fieldAt(at, true)), List: c.Decisions.Claim(at).Mode.String(), Kept: kept, Image: slices.ContainsFunc(c.InContainers("image"), at.Equal),
			IsLive: live.Exists() && (!live.IsEmpty() || live.ZeroIsSetting()), IsConfigured: configured.IsDeclared(),
		}
		for _, mode := range slices.Backward(merge.Modes()) {
			if kept && c.Decisions.Reach(mode, at) {
				d.List = cmp.Or(d.List, mode.String()) // a list names only a part of it
			}
		}
		if d.IsLive {
			d.Live, d.LiveAt = display(live), c.State.ByPosition(at)
		}
		if d.IsConfigured {
			d.Configured, d.ConfiguredAt = display(configured), c.Config.ByPosition(at)
		}
		if d.Image {
			images = append(images, d)
		} else {
			others = append(others, d)
		}
	}
	return append(images, others...)
}

// listable returns the paths at which a plan changes the state, as a list must name them
// to keep what is live. A container or an alternative that only one side has is kept
// only as a whole. The container's image is named too, since people look for it.
func (c Change) listable(plan *value.Value) []value.Path {
	var paths []value.Path
	add := func(at value.Path) {
		if !slices.ContainsFunc(paths, at.Equal) {
			paths = append(paths, at)
		}
	}
	oneSided := func(at value.Path) bool { return c.State.At(at).Exists() != plan.At(at).Exists() }
	for _, at := range c.Shape.changedSettings(c.State, plan) {
		whole := at
		for end := len(at) - 1; end > 0; end-- {
			role := layout.RoleOf(at[:end])
			if role == value.Host && oneSided(at[:end]) || role == value.Choice && (oneSided(at[:end]) || end+2 < len(at) && oneSided(at[:end+2])) {
				whole = at[:end]
			}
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
