// Package merge decides whose value each listed path of a resource gets, and
// merges the state into a plan by those decisions. It also has the three-way merge of an apply.
package merge

// An Owner says whose value a path gets.
type Owner int

// The owners.
const (
	// Ours is the value that upstream plans from the configuration.
	Ours Owner = iota
	// Theirs is the live value, which may be none.
	Theirs
	// Undecided depends on a value that is known only at apply.
	Undecided
)

// A Mode is a kind of list. Where several lists cover a path, the greatest mode counts.
type Mode int

// The modes. Unlisted is that of a path that no list covers.
const (
	Unlisted Mode = iota
	Allow
	Share
	Ignore
	Enforce
)

// events is the table of events. For each mode it says who wins when someone else
// has set what the configuration omits, when they have changed what it declares,
// and when the user has edited or deleted it in the configuration.
var events = [...]struct {
	name                   string
	added, changed, edited Owner
}{
	Unlisted: {"", Ours, Ours, Ours},
	Allow:    {"allow", Theirs, Ours, Ours},
	Share:    {"share", Theirs, Theirs, Ours},
	Ignore:   {"ignore", Theirs, Theirs, Theirs},
	Enforce:  {"enforce", Ours, Ours, Ours},
}

// Modes returns the modes that a list can have.
func Modes() []Mode {
	var modes []Mode
	for mode := Unlisted + 1; int(mode) < len(events); mode++ {
		modes = append(modes, mode)
	}
	return modes
}

// String returns the name of the mode's block.
func (m Mode) String() string { return events[m].name }

// Annotation returns the key under which a resource carries its own list.
func (m Mode) Annotation() string { return "runshim/" + m.String() }

// HandsOver reports whether a list of the mode leaves anything to others.
func (m Mode) HandsOver() bool { return events[m].added == Theirs }

// NeedsRecord reports whether the mode has to tell the user's edits from other changes.
func (m Mode) NeedsRecord() bool { return m.HandsOver() && events[m].edited == Ours }

// Annotations returns the Annotation of each mode.
func Annotations() []string {
	var keys []string
	for _, mode := range Modes() {
		keys = append(keys, mode.Annotation())
	}
	return keys
}
