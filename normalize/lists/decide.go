package lists

import (
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// Decide says whose value each listed path gets.
func (l Selection) Decide(c cloudrun.Change) merge.Decisions { return decide(c, l.Selected) }

func decide(c cloudrun.Change, lists []merge.List) merge.Decisions {
	if len(lists) == 0 {
		return merge.Decisions{}
	}
	d := decider{c, scopesOf(c, lists), merge.Evidence{
		Layout: cloudrun.Layout, Config: c.Config, State: c.Shape.Settings(c.State), Planned: c.Shape.Settings(c.Upstream), LastWrite: c.LastWrite,
	}, c.NeededByImages()}
	return merge.Decide(d.scopes, d.evidence, d.decide)
}

// A decider goes by the table of events, and by what belongs together in Cloud Run.
type decider struct {
	cloudrun.Change
	scopes         merge.Scopes
	evidence       merge.Evidence
	neededByImages []value.Path
}

func (d decider) decide(at value.Path) merge.Decision {
	switch claim := d.scopes.Claim(at); {
	case d.isProvidersKey(at) && (claim.Mode.NeedsRecord() || d.namesOnlyTheMap(at)), at.Last().Name == "image" && d.isAnotherProgram(at.Parent()):
		return merge.Decision{Owner: merge.Ours}
	case (claim.Mode.NeedsRecord() || claim.Implied) && slices.ContainsFunc(d.neededByImages, at.Equal):
		return merge.Decision{Owner: d.ownerWithImage(at), Whole: true}
	default:
		return merge.Decision{Owner: d.owner(at, claim)}
	}
}

// owner goes by the table of events. With no record, that would leave every edit under
// allow and share to others, so the clues have the last word. Where they tell nothing the
// plan shows the change, and the stop objects to it.
func (d decider) owner(at value.Path, claim merge.Claim) merge.Owner {
	claim.Creates = claim.Creates || cloudrun.StandsAlone(at) && d.LastWrite.EditedSince(at) && !d.LastWrite.Declared(at)
	owner := d.evidence.Owner(at, claim)
	if owner != merge.Theirs || !claim.Mode.NeedsRecord() || d.LastWrite.Record() != nil || d.Clues.Marks {
		return owner
	}
	switch config := d.Config.At(at); {
	case value.Same(d.evidence.State.At(at), d.evidence.Planned.At(at)):
	case !config.IsDeclared():
		if d.IsAsCreated() {
			return merge.Ours
		}
	case !config.IsWhollyKnown():
		return merge.Undecided
	case d.CauseAt(at) != cloudrun.Deployed:
		return merge.Ours
	}
	return merge.Theirs
}

// isProvidersKey reports whether a label comes from the provider's default_labels, or did
// until now. Those are the user's too.
func (d decider) isProvidersKey(at value.Path) bool {
	m, split := cloudrun.SplitMapsOf(d.Next, at)
	key := at.Last().Name
	return split && !d.Config.At(at).IsDeclared() && (!d.Upstream.At(m.Managed).Get(key).IsNull() || d.State.At(m.Managed).Get(key).Exists())
}

// namesOnlyTheMap reports whether a key is listed as one of a resource's own labels, and
// neither by a pattern nor as part of a block. As with ignore_changes, that does not reach default_labels.
func (d decider) namesOnlyTheMap(at value.Path) bool {
	own := at.Parent()
	return d.State.At(at) == nil && d.scopes.Claim(own).Mode.HandsOver() && !d.scopes.Claim(own.Parent()).Mode.HandsOver()
}

// isAnotherProgram reports whether the user has changed both the name and the image of
// a container. It then gets that image, even under ignore. With no record, only a
// sidecar counts as such, and only if the image's base name differs.
func (d decider) isAnotherProgram(at value.Path) bool {
	if at.Last().Kind != value.Entry {
		return false
	}
	live, declared := d.State.At(at), d.Config.At(at)
	if d.LastWrite.Record() != nil {
		return d.LastWrite.EditedSince(at.To("name")) && d.LastWrite.EditedSince(at.To("image")) && d.LastWrite.Declared(at.To("name")) && declared.Name() != ""
	}
	image := live.Get("image").Text()
	renamed := live.Name() != "" && declared.Name() != "" && live.Name() != declared.Name() && !cloudrun.IsGeneratedName(live.Name(), image)
	isSidecar := d.Shape.ContainersOf(d.State).Len() > 1 && live.Get("ports").IsEmpty()
	return renamed && isSidecar && cloudrun.BaseName(image) != cloudrun.BaseName(declared.Get("image").Text())
}
