// Package keep gives the fields on allow, share and ignore lists their live values.
package keep

import (
	"slices"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// Listed returns the step that merges the live object into Next, wherever a list
// of the mode owns a path. It serves for both Plan and Apply.
func Listed(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) {
			return nil
		}
		return merger{judgeOf(c), mode}.block(nil)
	}
}

type merger struct {
	judge
	mode owner.Mode
}

func (m merger) visit(at model.Path) []rule.Edit {
	if !m.Owners.Reaches(m.mode, at) {
		return nil
	}
	live, next := m.live.At(at), m.next.At(at)
	ty, _ := m.Next.TypeAt(at)
	isBlocks := (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
	switch {
	case model.Same(live, next) && !m.mayHideOwnKey(at) && !m.needsLiveSpelling(at):
		return nil
	case at.IsKeyed() && isBlocks:
		return m.entries(at)
	case ty.IsObjectType():
		return m.block(at)
	case ty.IsMapType():
		return m.keys(at)
	case !isBlocks:
		return m.settle(at)
	// Shares of traffic add up, and other lists of several blocks have nothing to pair them by.
	case (at.Equal(m.Shape.Traffic) || max(live.Len(), next.Len()) > 1 || !next.IsKnown() && !m.holdsLists(at)) && m.ownsAll(at):
		return m.settle(at)
	case !next.IsKnown():
		return nil
	}
	var edits []rule.Edit
	for i := range max(live.Len(), next.Len()) {
		edits = append(edits, m.visit(at.Join(model.Step{Kind: model.Index, Index: i}))...)
	}
	return edits
}

// needsLiveSpelling reports whether a value that is the same as the live one must
// be kept even so. A plan that was made before it was known has the live spelling,
// and empty-values gives that only to what has not moved, and never to a zero.
func (m merger) needsLiveSpelling(at model.Path) bool {
	return m.Facing(at) != m.State.At(at) || hasZeroForNull(m.live.At(at), m.next.At(at))
}

func hasZeroForNull(live, next *model.Value) bool {
	if next.Type().IsPrimitiveType() {
		return live.IsNull() && !next.IsNull()
	}
	for i, part := range next.Parts() {
		if twin := live.Step(next.StepTo(i)); twin != part && hasZeroForNull(twin, part) {
			return true
		}
	}
	return false
}

// mayHideOwnKey reports whether a path leads to the resource's own labels and
// annotations, which can differ from the state's while all the live ones agree.
func (m merger) mayHideOwnKey(at model.Path) bool {
	_, isKey := m.Next.MapsOfKey(at)
	return m.mode == owner.Ignore && (isKey || m.holdsLists(at) || at.Attribute() == model.Labels)
}

// holdsLists reports whether the annotations that hold lists are at or below a path.
func (m merger) holdsLists(at model.Path) bool {
	annotations := m.Shape.Metadata.To(model.Annotations)
	return len(at) <= len(annotations) && at.Equal(annotations[:len(at)])
}

func (m merger) owns(at model.Path) bool    { return m.Owners.Claim(at).Mode == m.mode }
func (m merger) ownsAll(at model.Path) bool { return m.owns(at) && !m.Owners.Varies(at) }

// verdict decides on a path as a whole.
func (m merger) verdict(at model.Path) verdict {
	claim := m.Owners.Claim(at)
	if claim.Mode != m.mode {
		return asPlanned
	}
	v := m.decide(at, claim)
	if v == asLive && m.mode != owner.Ignore && m.goesWithImage(at) {
		return m.imageVerdict(at)
	}
	return v
}

func (m merger) settle(at model.Path) []rule.Edit { return m.edits(at, m.verdict(at)) }

func (m merger) keys(at model.Path) []rule.Edit {
	if !m.next.At(at).IsKnown() {
		return nil
	}
	var edits []rule.Edit
	for _, key := range rule.KeysOf(m.live.At(at), m.next.At(at), m.Config.At(at)) {
		edits = append(edits, m.visit(at.Key(key))...)
	}
	return edits
}

func (m merger) block(at model.Path) []rule.Edit {
	live, next := m.live.At(at), m.next.At(at)
	switch {
	case !next.IsKnown():
		return nil
	case live.Exists() && next.Exists():
		if at.IsChoice() && m.mode != owner.Ignore && m.ownsAll(at) {
			if !next.IsWhollyKnown() {
				return m.edits(at, undecided)
			}
			if hasPartNotIn(live, next) && hasPartNotIn(next, live) {
				return m.settle(at)
			}
		}
	case m.ownsAll(at) && (m.mode == owner.Ignore || !at.IsGroup()):
		return m.settle(at)
	// Part of a probe or a volume cannot stand alone, so a listed part does not bring its block back.
	case !at.IsGroup() && at.Attribute() != "resources" && (!m.owns(at) || m.Memory.Deleted(at)):
		return nil
	}
	attrs := next
	if !attrs.Exists() {
		attrs = live
	}
	var edits []rule.Edit
	for i := range attrs.Parts() {
		edits = append(edits, m.visit(at.Join(attrs.StepTo(i)))...)
	}
	return edits
}

func hasPartNotIn(block, other *model.Value) bool {
	return slices.ContainsFunc(block.Parts(), func(part *model.Value) bool { return !part.IsEmpty() && other.Get(part.Key()).IsEmpty() })
}
