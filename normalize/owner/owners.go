package owner

import (
	"slices"
	"strings"

	"runshim/normalize/model"
)

// Owners says who owns each path of one resource. The zero Owners has no lists.
type Owners struct {
	change model.Change
	lists  []list
	// order is the least mode of a list that has the field order.
	order Mode
}

// A list is a block as it applies to the resource.
type list struct {
	mode           Mode
	fields, except []reach
}

// A Claim is the answer to who owns a path.
type Claim struct {
	Mode Mode
	// Creates says that, under Ignore, what is declared at the path and is not live is created.
	Creates bool
}

// Of returns the owners that the blocks give a resource's paths. The blocks must
// be ones that select it.
func Of(change model.Change, blocks []Block) Owners {
	o := Owners{change: change}
	for _, block := range blocks {
		if block.Fields.Has(Order) && !block.Except.Has(Order) && !o.KeepsOrder(block.Mode) {
			o.order = block.Mode
		}
		if fields := block.Fields.reaches(change.Shape, change.Next); len(fields) > 0 {
			o.lists = append(o.lists, list{block.Mode, fields, block.Except.reaches(change.Shape, change.Next)})
		}
	}
	return o
}

// Claim says who owns a path, with all that is below it unless Varies says otherwise.
func (o Owners) Claim(at model.Path) Claim {
	var claim Claim
	if at.Last().Kind == model.Key && IsAnnotation(at.Last().Name) {
		return claim // a list that covered itself could never be changed
	}
	for _, l := range o.lists {
		if l.mode < claim.Mode || slices.ContainsFunc(l.except, func(r reach) bool { return o.covers(r, at) }) {
			continue
		}
		for _, r := range l.fields {
			if o.covers(r, at) {
				creates := r.creates && len(r.path) == len(at)
				claim = Claim{l.mode, creates && (claim.Mode < l.mode || claim.Creates)}
			}
		}
	}
	return claim
}

// Reaches reports whether a list of the mode has a field at, above or below a path.
func (o Owners) Reaches(mode Mode, at model.Path) bool {
	return slices.ContainsFunc(o.lists, func(l list) bool {
		return l.mode == mode && slices.ContainsFunc(l.fields, func(r reach) bool { return o.agrees(r, at) })
	})
}

// Varies reports whether something below a path may have another owner than the path.
func (o Owners) Varies(at model.Path) bool {
	mode := o.Claim(at).Mode
	below := func(r reach) bool { return len(r.path) > len(at) && o.agrees(r, at) }
	return slices.ContainsFunc(o.lists, func(l list) bool {
		return l.mode > mode && slices.ContainsFunc(l.fields, below) || l.mode >= mode && slices.ContainsFunc(l.except, below)
	})
}

// Has reports whether a list of the mode hands over anything that the resource can have.
func (o Owners) Has(mode Mode) bool { return o.Reaches(mode, nil) }

// Any reports whether any list does.
func (o Owners) Any() bool { return len(o.lists) > 0 }

// KeepsOrder reports whether a list of the mode, or of a lesser one, has the field order.
func (o Owners) KeepsOrder(mode Mode) bool { return o.order != Terraform && o.order <= mode }

// IsAnnotation reports whether a key is that of a list's annotation.
func IsAnnotation(key string) bool {
	return strings.HasPrefix(key, "runshim/") && slices.ContainsFunc(Modes(), func(m Mode) bool { return m.Annotation() == key })
}

func (o Owners) covers(r reach, at model.Path) bool {
	// Only its own path lists what is no setting of the live object.
	return len(r.path) <= len(at) && o.agrees(r, at) && (!at.IsLocal() || r.path.IsLocal())
}

// agrees reports whether a reach and a path are alike as far as both go.
func (o Owners) agrees(r reach, at model.Path) bool {
	for i := range min(len(r.path), len(at)) {
		if !o.matches(r.path[i], at[:i+1]) {
			return false
		}
	}
	return true
}

// matches reports whether the last step of a path fits a step of a reach. An
// entry whose name is known only at apply may turn out to fit any.
func (o Owners) matches(want model.Step, at model.Path) bool {
	switch got := at.Last(); {
	case want.Kind == model.Attr:
		return want.Name == got.Name
	case want.Kind == model.Key:
		return Match(want.Name, got.Name)
	case want.Kind == model.Index:
		return want.Index == anyIndex || want.Index == o.position(at)
	case want.Name == "*" || model.IsUnknownKey(got.Name):
		return true
	case at.Attribute() == "env":
		return Match(want.Name, got.Name)
	}
	// A container goes by its configured and its live name, and a mount by its volume's.
	return slices.ContainsFunc([]*model.Value{o.change.Config, o.change.Live, o.change.State}, func(resource *model.Value) bool {
		entry := resource.At(at)
		return entry.Exists() && Match(want.Name, entry.Name())
	})
}

// position returns where the configuration has an entry, or else where it is live.
func (o Owners) position(at model.Path) int {
	if at.Last().Kind == model.Index {
		return at.Last().Index
	}
	for _, resource := range []*model.Value{o.change.Config, o.change.Live} {
		if i := resource.At(at.Parent()).Position(at.Last().Name); i >= 0 {
			return i
		}
	}
	return o.change.State.At(at.Parent()).Position(at.Last().Name)
}
