package cloudrun

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// decide says whose value each path gets under the lists: by the table of events,
// and then by what belongs together.
func (c Change) decide(lists []merge.List) merge.Decisions {
	if len(lists) == 0 {
		return merge.Decisions{}
	}
	d := merge.Decide(c.scopesOf(lists), merge.Evidence{
		Layout: layout, Config: c.Config, State: c.Shape.Settings(c.State), Planned: c.Shape.Settings(c.Upstream), LastWrite: c.LastWrite,
	})
	// The provider's default_labels are the user's too, also when they are deleted.
	for _, kind := range keyKinds {
		if m := c.resourceKeys(kind); m.IsSplit() {
			for _, key := range value.KeysOf(c.State.At(m.Managed), c.Upstream.At(m.Managed), c.State.At(m.All)) {
				at, planned := m.Own.Key(key), c.Upstream.At(m.Managed).Get(key)
				if mode := d.Claim(at).Mode; mode.NeedsRecord() && !c.Config.At(at).IsDeclared() && (!planned.IsNull() || c.State.At(m.Managed).Get(key).Exists()) {
					d.Set(at, merge.Decision{Owner: merge.Ours, Firm: mode == merge.Allow && !planned.IsNull()})
				}
			}
		}
	}
	for _, at := range c.Containers() {
		if image := at.To("image"); d.Owner(image) == merge.Theirs && c.isAnotherProgram(at) {
			d.Set(image, merge.Decision{Owner: merge.Ours})
		}
	}
	for _, at := range c.withImages(d) {
		if owner := c.ownerWithImage(d, at); owner != merge.Theirs {
			d.Set(at, merge.Decision{Owner: owner, Whole: true})
		}
	}
	return d
}

// isAnotherProgram reports whether the user has changed both the name and the image of
// a container. It then gets that image, even under ignore. With no record, only a
// sidecar counts as such, and only if the image's base name differs.
func (c Change) isAnotherProgram(at value.Path) bool {
	live, declared := c.State.At(at), c.Config.At(at)
	if c.LastWrite.Record() != nil {
		return c.LastWrite.EditedSince(at.To("name")) && c.LastWrite.EditedSince(at.To("image")) && c.LastWrite.Declared(at.To("name")) && declared.Name() != ""
	}
	image := live.Get("image").Text()
	renamed := live.Name() != "" && declared.Name() != "" && live.Name() != declared.Name() && !isGeneratedName(live.Name(), image)
	isSidecar := c.Shape.ContainersOf(c.State).Len() > 1 && live.Get("ports").IsEmpty()
	return renamed && isSidecar && baseName(image) != baseName(declared.Get("image").Text())
}

// decisionsAsShown returns the decisions that the finished plan stands for.
func (c Change) decisionsAsShown() merge.Decisions {
	d := c.Decisions.AsShown(layout, c.Shape.Settings(c.State), c.Shape.Settings(c.Next))
	for _, at := range c.withImages(d) {
		if !slices.ContainsFunc(c.imagesOf(at), func(image value.Path) bool { return d.Owner(image) == merge.Theirs }) {
			d.Set(at, merge.Decision{Owner: merge.Ours, Whole: true})
		}
	}
	return d
}

// checkTwins fails if a live container could not be paired with one in Next, and a listed
// value that someone else has set in it would be lost. If images is true, every image counts as listed.
func (c Change) checkTwins(images bool) error {
	live := c.Shape.Settings(c.Live)
	// At apply, only what has changed since the plan is in doubt.
	wasPaired := func(at value.Path) bool { return c.Live != c.State && c.State.At(at) != nil }
	candidates := slices.DeleteFunc(c.Containers(), func(at value.Path) bool { return live.At(at) != nil || c.Live != c.State && !wasPaired(at) })
	if c.Shape.ContainersOf(c.Next).HasUnknownKey() {
		return nil
	}
	for _, old := range c.Shape.ContainersOf(live).Parts() {
		oldAt := c.Shape.Containers().Entry(old.Key())
		if c.Next.At(oldAt) != nil || wasPaired(oldAt) {
			continue
		}
		var atStake value.Path
		layout.Walk(oldAt, old, func(at value.Path, v *value.Value) bool {
			in := func(candidate value.Path) value.Path { return candidate.Join(at[len(oldAt):]...) }
			listed := func(candidate value.Path) bool {
				mode := c.Decisions.Claim(in(candidate)).Mode
				return mode != merge.Enforce && (mode.HandsOver() || c.Decisions.Claim(at).Mode.HandsOver() || images && at.Last().Name == "image")
			}
			has := func(candidate value.Path) bool {
				return value.Same(v, c.Next.At(in(candidate))) || !c.Next.At(in(candidate)).IsWhollyKnown()
			}
			if layout.IsWhole(at, v.Type()) && !v.IsEmpty() && !c.LastWrite.DeclaredAs(at, v) && slices.ContainsFunc(candidates, listed) && !slices.ContainsFunc(candidates, has) {
				atStake = at
			}
			return atStake == nil
		})
		if atStake != nil {
			return fmt.Errorf("runshim cannot tell which container is which: %s is set in %s, which may be any of several in the configuration. "+
				"Rename, add or remove one container at a time, or write the live names or that value into the configuration",
				c.fieldAt(atStake, false), describeContainer(c.Live, oldAt))
		}
	}
	return nil
}

// describeContainer names a container for people.
func describeContainer(resource *value.Value, at value.Path) string {
	if name := resource.At(at).Name(); name != "" {
		return fmt.Sprintf("the container %q", name)
	}
	return "the container " + strings.TrimSuffix(resource.Describe(at.To("image")), ".image")
}
