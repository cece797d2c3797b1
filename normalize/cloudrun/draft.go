package cloudrun

import (
	"slices"

	"runshim/normalize/explain"
	"runshim/normalize/value"
)

// A Draft is a change while rules and lists edit its Next.
type Draft struct {
	Change
	// Hits holds each place where one of them made a difference, once.
	Hits []explain.Hit
	// Unsent holds the places at which the update is to differ from the plan.
	Unsent []UnsentPath
}

// An UnsentPath is one at which a rule's edit is not to be sent as it is.
type UnsentPath struct {
	Rule string
	At   value.Path
	Send Send
}

// Edit makes the edits of a rule, or of a kind of list.
func (d *Draft) Edit(rule string, edits ...Edit) {
	for _, e := range edits {
		changed := d.put(e)
		if changed {
			d.hit(rule, e.At)
		}
		if changed && e.Send == SendDeclared || e.Send == SendNothing {
			d.Unsent = append(d.Unsent, UnsentPath{rule, e.At, e.Send})
		}
	}
}

// put makes an edit, and reports whether it made a difference. A new entry goes
// where the state has it among the other undeclared ones.
func (d *Draft) put(e Edit) bool {
	before, next := d.Next.At(e.At), withValue(d.Next, e.At, e.Value, d.State)
	if value.Identical(next.At(e.At), before) {
		return false
	}
	if e.At.Last().Kind == value.Entry && before == nil {
		list := next.At(e.At.Parent())
		next = next.With(e.At.Parent(), list.WithParts(d.UndeclaredLast(e.At.Parent(), list.Parts())))
	}
	d.Next = next
	return true
}

func (d *Draft) hit(rule string, at value.Path) {
	if hit := (explain.Hit{Rule: rule, Path: d.Next.Describe(at)}); !slices.Contains(d.Hits, hit) {
		d.Hits = append(d.Hits, hit)
	}
}
