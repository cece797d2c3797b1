package normalize

import (
	"cmp"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/rules"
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

// unlisted returns what the plan would be if no list kept anything. The rules have to go
// over it, since they were not asked about the values that the lists kept.
func (p *plan) unlisted() *value.Value {
	if !p.Decisions.HandOver(nil) {
		return p.Next
	}
	d := cloudrun.Draft{Change: p.Change}
	d.Next, d.Decisions = p.beforeLists, merge.Decisions{}
	p.rules.Plan(rules.AfterLists, &d)
	p.rules.Plan(rules.Last, &d)
	return d.Next
}

// drift returns what the unlisted plan would change. It leaves out the user's own
// edits that the real plan makes. Images come first.
func (p *plan) drift() []Drift {
	var images, others []Drift
	state, next := p.Shape.Settings(p.State), p.Shape.Settings(p.Next)
	for _, at := range p.listable(p.unlisted()) {
		live, configured := state.At(at), p.Config.At(at)
		kept := value.Same(live, next.At(at))
		if cloudrun.IsLocal(at) || !kept && (p.LastWrite.EditedSince(at) || !next.At(at).IsWhollyKnown()) {
			continue
		}
		d := Drift{
			Field: string(p.FieldAt(at, true)), List: p.Decisions.Claim(at).Mode.String(), Kept: kept, Image: slices.ContainsFunc(p.InContainers("image"), at.Equal),
			IsLive: live.Exists() && (!live.IsEmpty() || live.ZeroIsSetting()), IsConfigured: configured.IsDeclared(),
		}
		for _, mode := range slices.Backward(merge.Modes()) {
			if kept && p.Decisions.Reach(mode, at) {
				d.List = cmp.Or(d.List, mode.String()) // a list names only a part of it
			}
		}
		if d.IsLive {
			d.Live, d.LiveAt = display(live), p.State.ByPosition(at)
		}
		if d.IsConfigured {
			d.Configured, d.ConfiguredAt = display(configured), p.Config.ByPosition(at)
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
