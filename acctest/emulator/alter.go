package emulator

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// Action is a way in which the server may alter what it stores.
type Action string

// The actions.
const (
	Fill      Action = "fill"      // sets the path if it is absent
	Overwrite Action = "overwrite" // sets the path
	Drop      Action = "drop"      // removes the path
	Append    Action = "append"    // adds an entry to the list at the path, unless it has an equal one
)

// An Alteration is a behaviour of the server that the emulator does not have by
// itself. Path and JSON are as in a Change. A later write that holds the path
// is refused, like any other, unless Google's types have that field.
type Alteration struct {
	Action Action
	Path   string
	JSON   string
}

// Alter makes every later write of an object, by anyone, end with these
// alterations and those given before. The object need not exist yet.
func (e *Emulator) Alter(ref Ref, alterations ...Alteration) {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	e.alterations[ref] = append(e.alterations[ref], alterations...)
}

// StopAltering ends Alter and Reveal for an object's later writes.
func (e *Emulator) StopAltering(ref Ref) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.alterations, ref.complete())
}

// Reveal makes replies hold values that they lacked, as when Google adds a field.
// It is no write: the generation, the etag and the revision stay. Later writes
// get the values too, where they leave them out.
func (e *Emulator) Reveal(ref Ref, changes ...Change) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	ref = ref.complete()
	stored, err := e.load(ref)
	if err != nil {
		return err
	}
	fills := each(changes, func(c Change) Alteration { return Alteration{Fill, c.Path, c.JSON} })
	revealed, err := alter(ref, stored.json, fills)
	if err != nil {
		return err
	}
	stored.json, stored.revisions = revealed, stored.revisions.withLatestTemplate(ref.Kind, revealed)
	e.objects[ref.key()], e.alterations[ref] = stored, append(e.alterations[ref], fills...)
	return nil
}

func alter(ref Ref, object []byte, alterations []Alteration) ([]byte, error) {
	d := &draft{ref: ref, json: object}
	for _, a := range alterations {
		change, present := Change{a.Path, a.JSON}, d.get(a.Path)
		switch a.Action {
		case Overwrite:
		case Drop:
			change.JSON = ""
		case Fill:
			if present.Exists() {
				continue
			}
		case Append:
			if slices.ContainsFunc(present.Array(), func(entry gjson.Result) bool { return canonical(entry.Raw) == canonical(a.JSON) }) {
				continue
			}
			change.Path += ".-1"
		default:
			return nil, fmt.Errorf("%q is not an action: use fill, overwrite, drop or append", a.Action)
		}
		d.apply([]Change{change})
	}
	return d.json, d.err
}
