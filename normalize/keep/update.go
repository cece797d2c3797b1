package keep

import (
	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/record"
	"runshim/normalize/rule"
)

// UpToDate returns the step that makes an update fit the object as it is now,
// and not as the plan saw it. Upstream would send the plan's values of the labels
// and annotations that it does not manage, and so undo a deploy's. On v1 it would
// send the plan's version, which the server refuses.
func UpToDate(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) {
			return nil
		}
		var edits []rule.Edit
		if c.Shape.Knative && c.Shape.Version != nil {
			edits = append(edits, c.Keep(c.Shape.Version))
		}
		for _, kind := range []string{model.Labels, model.Annotations} {
			m := c.ResourceKeys(kind)
			if !m.IsSplit() {
				continue
			}
			for _, key := range rule.KeysOf(c.State.At(m.All), c.Live.At(m.All)) {
				if at := m.Managed.Key(key); c.Next.At(at).IsNull() && c.State.At(at).IsNull() {
					edits = append(edits, c.Keep(m.All.Key(key)))
				}
			}
		}
		return edits
	}
}

// EmptyAnnotation returns the step that plans an empty list of the mode as none.
// Upstream does not send an empty value, and so would plan to set it for ever.
func EmptyAnnotation(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		m := c.ResourceKeys(model.Annotations)
		if planned := c.Next.At(m.Own).Get(mode.Annotation()); !planned.Exists() || planned.Text() != "" {
			return nil
		}
		var edits []rule.Edit
		for _, in := range m.Paths() {
			if at := in.Key(mode.Annotation()); c.State.At(at).IsEmpty() {
				edits = append(edits, c.Keep(at))
			} else {
				edits = append(edits, rule.Remove(at))
			}
		}
		return edits
	}
}

// OpenLists is the step for a plan that does not know all its lists yet. One of
// them may keep any value that someone else has changed, so what becomes of those
// is known only at apply.
func OpenLists(c rule.Change) []rule.Edit {
	if !c.ListsOpen || c.Shape.Mapping {
		return nil
	}
	var edits []rule.Edit
	for _, at := range c.Shape.ChangedSettings(c.State, c.Next) {
		if !at.IsLocal() && !owner.IsAnnotation(at.Last().Name) && !c.Memory.Edited(at) {
			edits = append(edits, c.PostponeSetting(at)...)
		}
	}
	return edits
}

// SaveRecord returns the step that plans an update only to save the record, where
// a list of the mode needs one and nothing else changes. Terraform stores private
// data only with a change, so the object's version is planned as unknown.
func SaveRecord(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) && !c.ListsOpen || !record.CanHave(c.Shape, c.State) {
			return nil
		}
		// With an unknown value, the plan made during apply may turn out to be one of these.
		mayBeNoChange := model.Same(c.State, c.Next) || !c.Config.IsWhollyKnown()
		if r := c.Memory.Record(); !mayBeNoChange || r != nil && r.Failed {
			return nil
		}
		if !c.ListsOpen && !c.Memory.Outdated(func(at model.Path) bool { return c.Owners.Claim(at).Mode == mode }) {
			return nil
		}
		return []rule.Edit{rule.Put(c.Shape.Version, model.Unknown())}
	}
}

// OnlySavesRecord reports whether a plan is one that SaveRecord made.
func OnlySavesRecord(c model.Change) bool {
	version := c.Shape.Version
	return version != nil && !c.Next.At(version).IsKnown() && model.Same(c.State, c.Next.With(version, c.State.At(version), nil))
}
