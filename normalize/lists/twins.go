package lists

import (
	"fmt"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// CheckTwins fails if a live container of a protected resource could not be paired with a
// planned one, and an image or a listed value that someone else has set in it would be lost.
func (l Selection) CheckTwins(c cloudrun.Change) error {
	if !l.Protects() || c.Shape.ContainersOf(c.Next).HasUnknownKey() {
		return nil
	}
	live := c.Shape.Settings(c.State)
	candidates := slices.DeleteFunc(c.Containers(), func(at value.Path) bool { return live.At(at) != nil })
	for _, old := range c.Shape.ContainersOf(live).Parts() {
		oldAt := c.Shape.Containers().Entry(old.Key())
		if c.Next.At(oldAt) != nil {
			continue
		}
		var atStake value.Path
		cloudrun.Layout.Walk(oldAt, old, func(at value.Path, v *value.Value) bool {
			in := func(candidate value.Path) value.Path { return candidate.Join(at[len(oldAt):]...) }
			listed := func(candidate value.Path) bool {
				mode := c.Decisions.Claim(in(candidate)).Mode
				return mode != merge.Enforce && (mode.HandsOver() || c.Decisions.Claim(at).Mode.HandsOver() || at.Last().Name == "image")
			}
			has := func(candidate value.Path) bool {
				return value.Same(v, c.Next.At(in(candidate))) || !c.Next.At(in(candidate)).IsWhollyKnown()
			}
			if cloudrun.Layout.IsWhole(at, v.Type()) && !v.IsEmpty() && !c.LastWrite.DeclaredAs(at, v) && slices.ContainsFunc(candidates, listed) && !slices.ContainsFunc(candidates, has) {
				atStake = at
			}
			return atStake == nil
		})
		if atStake != nil {
			return fmt.Errorf("runshim cannot tell which container is which: %s is set in %s, which may be any of several in the configuration. "+
				"Rename, add or remove one container at a time, or write the live names or that value into the configuration",
				c.FieldAt(atStake, false), cloudrun.DescribeContainer(c.State, oldAt))
		}
	}
	return nil
}
