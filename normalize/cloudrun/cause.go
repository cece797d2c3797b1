package cloudrun

import (
	"slices"

	"runshim/normalize/record"
	"runshim/normalize/value"
)

// Clues are what tells a deploy from an edit while there is no record of Terraform's last write.
type Clues struct {
	// Marks says that the object bears a deploy tool's marks.
	Marks bool
	// Earlier is nil unless a refresh has found the object changed.
	Earlier *record.Earlier
}

// A Cause says why a live value is not the configured one.
type Cause int

const (
	// Unclear means that nothing tells.
	Unclear Cause = iota
	// Deployed means that someone else has changed the live value.
	Deployed
	// Edited means that the user has changed the configuration.
	Edited
)

// CauseAt says why State differs from Config at a path. A configured value that is known
// only at apply is no edit.
func (c Change) CauseAt(at value.Path) Cause {
	if c.Shape.IsTraffic(at) {
		at = c.Shape.Traffic
	}
	config, live := c.Config.At(at), c.Shape.Settings(c.State).At(at)
	switch {
	case c.LastWrite.Record() == nil:
		return c.causeByClues(at, config)
	case config.IsWhollyKnown() && (c.LastWrite.EditedSince(at) || c.LastWrite.Refused(at, config, live)),
		!config.IsWhollyKnown() && c.LastWrite.Wrote(at, live):
		return Edited
	}
	return Deployed
}

func (c Change) causeByClues(at value.Path, config *value.Value) Cause {
	if c.Shape.IsTraffic(at) && config.IsWhollyKnown() {
		config = value.String(c.Shape.Shares(c.Config).String())
	}
	switch {
	case c.Clues.Marks, c.Clues.Earlier.Had(Layout, withAnyContainer(at), config):
		return Deployed
	case c.Shape.Object(c.State).Generation == 1:
		return Edited
	}
	return Unclear
}

// IsAsCreated reports whether, by all signs, nobody has written to the object since
// Terraform created it.
func (c Change) IsAsCreated() bool {
	return !c.Clues.Marks && c.Clues.Earlier == nil && c.Shape.Object(c.State).Generation == 1
}

// NoteChanges returns what refreshes have seen, with the values of State that Next no
// longer has. It is for a refresh of an object that has no record.
func (c Change) NoteChanges(earlier *record.Earlier) *record.Earlier {
	state := c.Shape.Settings(c.State)
	for _, at := range c.Shape.ChangedSettings(c.State, c.Next) {
		was := state.At(at)
		if c.Shape.IsTraffic(at) {
			at, was = c.Shape.Traffic, value.String(c.Shape.Shares(c.State).String())
		}
		earlier = earlier.With(Layout, withAnyContainer(at), was)
	}
	return earlier
}

// LosesToken reports whether State has an execution token that Next no longer has.
func (c Change) LosesToken() bool {
	return slices.ContainsFunc(c.Shape.Tokens, func(at value.Path) bool {
		return !c.State.At(at).IsEmpty() && !value.Same(c.State.At(at), c.Next.At(at))
	})
}

// withAnyContainer returns a path without its container's key, which a later call may choose otherwise.
func withAnyContainer(at value.Path) value.Path {
	out := make(value.Path, len(at))
	for i, step := range at {
		if out[i] = step; step.Kind == value.Entry && at[:i].Attribute() == "containers" {
			out[i].Name = "*"
		}
	}
	return out
}
