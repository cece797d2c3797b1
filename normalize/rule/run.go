package rule

import (
	"slices"

	"runshim/normalize/explain"
	"runshim/normalize/model"
)

// A Run is a change on its way through the rules.
type Run struct {
	Change
	rules []Rule
	// Hits holds each place where a rule made a difference, once.
	Hits []explain.Hit
	// Unsent holds, for each rule, the paths of its unsent edits.
	Unsent map[string][]model.Path
	// Prior is the prior state to give upstream with an update. It is nil until Apply.
	Prior *model.Value
}

// Start returns a run of the rules that the change does not disable.
func Start(rules []Rule, c Change) *Run {
	c.Upstream = c.Next
	enabled := slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return slices.Contains(c.Disabled, r.Name) })
	return &Run{Change: c, rules: enabled, Unsent: map[string][]model.Path{}}
}

// Create edits the plan of a creation.
func (r *Run) Create() { r.steps(func(rule Rule) []Step { return rule.Create }) }

// Read edits an object that upstream has read.
func (r *Run) Read() { r.steps(func(rule Rule) []Step { return rule.Read }) }

// Plan edits the plan of an update.
func (r *Run) Plan() {
	if !model.Identical(r.State, r.Next) {
		r.steps(func(rule Rule) []Step { return rule.Plan })
	}
	if len(r.Hits) > 0 && model.Same(r.State, r.Next) {
		// Upstream's SDK does the same where it finds no change.
		r.Next = r.State
	}
	r.steps(func(rule Rule) []Step { return rule.Finish })
}

// Warnings returns those on a finished plan.
func (r *Run) Warnings() []Warning {
	var warnings []Warning
	for _, rule := range r.rules {
		for _, check := range rule.Warn {
			if w := check(r.Change); w != (Warning{}) && !slices.Contains(warnings, w) {
				warnings = append(warnings, w)
			}
		}
	}
	return warnings
}

// Apply edits an update that is about to be sent. Unsent is that of its plan.
func (r *Run) Apply(unsent map[string][]model.Path) {
	r.Prior = r.Live
	for _, rule := range r.rules {
		for _, at := range unsent[rule.Name] {
			r.edit(rule, Edit{At: at, Unsent: true})
		}
	}
	r.steps(func(rule Rule) []Step { return rule.Apply })
}

func (r *Run) steps(of func(Rule) []Step) {
	for _, rule := range r.rules {
		for _, step := range of(rule) {
			for _, e := range step(r.Change) {
				r.edit(rule, e)
			}
		}
	}
}

func (r *Run) edit(rule Rule, e Edit) {
	before, prior := r.Next, r.Prior
	if e.Unsent && r.Prior != nil {
		e.Value = r.Declare(e.At).Value
	}
	if next := before.With(e.At, e.Value, r.Live); !model.Identical(next.At(e.At), before.At(e.At)) {
		r.Next = next
		r.placeNewEntry(e.At, before)
		if e.Unsent {
			r.Unsent[rule.Name] = append(r.Unsent[rule.Name], e.At)
		}
	}
	if r.Prior != nil && e.Value.IsEmpty() {
		r.leaveOut(e, before)
	}
	if r.Next == before && r.Prior == prior {
		return
	}
	if hit := (explain.Hit{Rule: rule.Name, Path: r.Next.Describe(e.At)}); !slices.Contains(r.Hits, hit) {
		r.Hits = append(r.Hits, hit)
	}
}

// placeNewEntry puts an entry that was just appended where the state has it
// among the other undeclared ones.
func (r *Run) placeNewEntry(at model.Path, before *model.Value) {
	if at.Last().Kind == model.Entry && before.At(at) == nil {
		list := r.Next.At(at.Parent())
		r.Next = r.Next.With(at.Parent(), list.WithParts(r.UndeclaredLast(at.Parent(), list.Parts())), nil)
	}
}

// leaveOut makes sure that upstream does not send what was just emptied. It fills
// an empty computed attribute from the same position in the prior state, so that
// is emptied too.
func (r *Run) leaveOut(e Edit, before *model.Value) {
	at := e.At
	for up := at; len(up) > 0; up = up.Parent() {
		// A block that is left blank goes too, if it means nothing or was only there for this value.
		if (up.IsGroup() || e.Unsent && up.Last().Kind == model.Index) && r.Next.At(up).IsBlank() && !before.At(up).IsBlank() && !r.Config.At(up).Exists() {
			r.Next, at = r.Next.With(up, nil, nil), up
		}
	}
	if at.Last().Kind == model.Index || at.Last().Kind == model.Entry {
		at = at.Parent()
	}
	positions := r.Next.ByPosition(at)
	if len(positions) == len(at) && r.Next.At(at).IsEmpty() && !r.Prior.At(positions).IsEmpty() {
		r.Prior = r.Prior.With(positions, nil, nil)
	}
}
