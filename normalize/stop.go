package normalize

import (
	"maps"
	"regexp"
	"slices"

	"runshim/normalize/cloudrun"
	"runshim/normalize/fieldpath"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// A loss is a deploy that a plan would undo.
type loss struct {
	at   value.Path
	kind lossKind
}

type lossKind int

const (
	// lostDeploy is an image or traffic that someone else set, and that nobody edited.
	lostDeploy lossKind = iota
	// lostToSample is a deployed image that an edit replaces with one of Google's samples.
	lostToSample
	// lostInDoubt is a live value of which nothing tells whether someone else set it.
	lostInDoubt
)

// sampleImage matches the images with which modules create a service that a pipeline then deploys to.
var sampleImage = regexp.MustCompile(`^(gcr\.io/cloudrun/|[^/]+-docker\.pkg\.dev/cloudrun/container/)`)

// objection returns the error on the finished plan of an update, or nil.
func (p *plan) objection() *Notice {
	if p.renames() {
		return p.objectionToReplacement(replacement)
	}
	if losses := p.lossesOfUpdate(); len(losses) > 0 {
		return p.describeLosses(losses, update)
	}
	return p.describeUntrusted(slices.DeleteFunc(p.Images(), func(at value.Path) bool {
		return !value.Same(p.State.At(at), p.Next.At(at)) || !p.isUntrusted(at)
	}))
}

// renames reports whether the plan is for another object, which Terraform replaces this one with.
func (p *plan) renames() bool {
	return slices.ContainsFunc([]string{"name", "location", "project"}, func(attr string) bool {
		return !p.Next.Get(attr).IsEmpty() && !value.Same(p.State.Get(attr), p.Next.Get(attr))
	})
}

// lossesOfUpdate passes over a value that is known only at apply, since Terraform plans
// again before it writes.
func (p *plan) lossesOfUpdate() []loss {
	if p.Next == p.State {
		return nil
	}
	var losses []loss
	for _, at := range p.deployedPaths(p.Next) {
		// An image that the plan lacks is in a container whose name is not known yet.
		isKnown := p.Next.At(at) != nil && p.Next.At(at).IsWhollyKnown()
		if kind, lost := p.lossAt(at, false); lost && isKnown {
			losses = append(losses, loss{at, kind})
		}
	}
	if p.LastWrite.Record() != nil || !p.Decisions.Reach(merge.Share, nil) {
		return losses
	}
	// With no record, any shared field may hold someone else's value.
	state, next := p.Shape.Settings(p.State), p.Shape.Settings(p.Next)
	for _, at := range p.Shape.ChangedSettings(p.State, p.Next) {
		if p.Decisions.Claim(at).Mode == merge.Share && at.Last().Name != "image" && !p.Shape.IsTraffic(at) &&
			!state.At(at).IsEmpty() && p.Config.At(at).IsDeclared() && next.At(at).IsWhollyKnown() && p.CauseAt(at) == cloudrun.Unclear {
			losses = append(losses, loss{at, lostInDoubt})
		}
	}
	return losses
}

// objectionToReplacement returns the error on a plan that makes the object anew from its configuration, or nil.
func (p *plan) objectionToReplacement(how occasion) *Notice {
	var losses []loss
	for _, at := range p.deployedPaths(p.Config) {
		if kind, lost := p.lossAt(at, true); lost {
			losses = append(losses, loss{at, kind})
		}
	}
	return p.describeLosses(losses, how)
}

// deployedPaths returns each trusted image, and the traffic, for which a plan or a
// configuration has something else than what is live.
func (p *plan) deployedPaths(next *value.Value) []value.Path {
	paths := slices.DeleteFunc(p.Shape.ImagesIn(p.State), func(at value.Path) bool {
		isGone := next.At(at) == nil && !next.At(at.Parent().Parent()).HasUnknownKey()
		return isGone || p.State.At(at).IsEmpty() || value.Same(p.State.At(at), next.At(at)) || p.isUntrusted(at)
	})
	if !maps.Equal(p.Shape.Shares(p.State), p.Shape.Shares(next)) {
		paths = append(paths, p.Shape.Traffic)
	}
	return paths
}

// lossAt reports whether putting the configured value over the live one undoes a deploy.
func (p *plan) lossAt(at value.Path, replaces bool) (lossKind, bool) {
	mode, cause := p.Decisions.Claim(at).Mode, p.CauseAt(at)
	live, configured := p.State.At(at), p.Config.At(at)
	isOwn := p.LastWrite.Wrote(at, live) || p.LastWrite.Record() == nil && cause == cloudrun.Edited
	switch {
	case mode == merge.Enforce, isOwn && configured == nil:
		return 0, false
	case cause == cloudrun.Deployed, configured == nil && !p.Shape.IsTraffic(at):
		return lostDeploy, true
	case sampleImage.MatchString(configured.Text()) && !sampleImage.MatchString(live.Text()) && !isOwn:
		return lostToSample, true
	}
	return lostInDoubt, cause == cloudrun.Unclear && (replaces || mode == merge.Share)
}

// isUntrusted reports whether trusted_images is set, and the live image at a path neither
// matches it nor comes from the configuration.
func (p *plan) isUntrusted(at value.Path) bool {
	live, configured := p.State.At(at), p.Config.At(at)
	if p.trustedImages == nil || live.IsEmpty() || value.Same(live, configured) || p.LastWrite.Wrote(at, live) {
		return false
	}
	if !configured.IsKnown() && p.LastWrite.Record() == nil {
		return false // it may turn out to be the configured one
	}
	return !slices.ContainsFunc(p.trustedImages, func(pattern string) bool { return fieldpath.Match(pattern, live.Text()) })
}
