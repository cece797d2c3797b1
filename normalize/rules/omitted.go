package rules

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// asMarks takes the edits that keep a deploy tool's marks, and leaves those on the
// template unsent if the update goes back to a revision name that the configuration
// sets. The server takes a name again only with the template that it first had.
func asMarks(c Change, edits []Edit) []Edit {
	at := c.Shape.Revision
	if name := c.Config.At(at); at == nil || name.IsEmpty() || !value.Same(name, c.Next.At(at)) || value.Same(name, c.State.At(at)) {
		return edits
	}
	for i, e := range edits {
		if e.At[0] == at[0] {
			edits[i].Send = cloudrun.SendDeclared
		}
	}
	return edits
}

// omits reports whether the configuration leaves a path empty, and did not have
// it at the last write. What the user has deleted is a real change.
func omits(c Change, at value.Path) bool {
	declared := c.Config.At(at)
	if at.Last().Kind == value.Key {
		return declared.IsNull() && !c.LastWrite.DeletedSince(at)
	}
	return declared.IsEmpty() && !c.LastWrite.DeletedSince(at)
}

// keepOmitted keeps the live value of each attribute that the configuration omits.
func keepOmitted(c Change, paths ...value.Path) []Edit {
	var edits []Edit
	for _, at := range paths {
		if omits(c, at) && !value.Same(c.State.At(at), c.Next.At(at)) {
			edits = append(edits, c.Keep(at))
		}
	}
	return edits
}
