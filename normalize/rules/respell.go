package rules

import (
	"runshim/normalize/cloudrun"
	"runshim/normalize/value"
)

// respellTexts returns the step that keeps the state's spelling of each text that
// means the same. It serves for both Plan and Read.
func respellTexts(same func(c Change, at value.Path, state, next string) bool) []Step {
	return []Step{func(c Change) []Edit {
		var edits []Edit
		for d := range value.ChangedTexts(c.State, c.Next) {
			if same(c, d.At, d.State.Text(), d.Next.Text()) {
				edits = append(edits, cloudrun.Put(d.At, d.State))
			}
		}
		return edits
	}}
}
