package settings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/ignorechanges"
	"runshim/normalize/merge"
	"runshim/normalize/suggest"
)

// A Pin is what the schema of one pinned provider says.
type Pin struct {
	// Names are those of all its resource types.
	Names []string
	// Types holds, of those, Cloud Run's and the settings' OtherTypes.
	Types map[string]cty.Type
}

// A pendingList has an attribute path, or a type that is not Cloud Run's.
type pendingList struct {
	list      merge.List
	arguments arguments
	// fields are those of fields, and then those of except.
	fields []placedField
}

type placedField struct {
	field merge.Field
	entry entry
}

func (p pendingList) needsSchema() bool {
	return len(otherTypes(p.list)) > 0 || slices.ContainsFunc(p.fields, func(f placedField) bool { return cloudrun.IsPath(f.field) })
}

// NeedsSchema reports whether Validate has anything to do.
func (s Settings) NeedsSchema() bool { return len(s.pending) > 0 }

// OtherTypes returns the resource types that a list names and that are not Cloud Run's.
func (s Settings) OtherTypes() []string {
	var types []string
	for _, p := range s.pending {
		types = append(types, otherTypes(p.list)...)
	}
	slices.Sort(types)
	return slices.Compact(types)
}

// Validate returns an error for each type and attribute path that none of the pins has.
func (s Settings) Validate(pins ...Pin) error {
	var faults []error
	for _, p := range s.pending {
		faults = append(faults, p.validate(pins))
	}
	err := errors.Join(faults...)
	if placed, _ := errors.AsType[placedError](err); !slices.Contains(s.Files, placed.place.file) {
		return err
	}
	return fmt.Errorf("%w\n\nTypes and paths are checked against the provider version that this root module pins. "+
		"Put one that only other versions have in the runshim block of the root modules that pin them", err)
}

func (p pendingList) validate(pins []Pin) error {
	var faults []error
	for _, e := range p.arguments[typesArgument].entries {
		if name := strings.TrimSpace(e.text); !isCloudRun(name) {
			faults = append(faults, p.validateType(e, pins))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, f := range p.fields {
		if err := p.validateField(f, pins); err != nil {
			faults = append(faults, at(f.entry.place, err))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, name := range otherTypes(p.list) {
		faults = append(faults, p.requireAField(name, pins))
	}
	return errors.Join(faults...)
}

// versionsOf returns a resource type as each pin that has it has it.
func versionsOf(name string, pins []Pin) []cty.Type {
	var versions []cty.Type
	for _, pin := range pins {
		if ty, ok := pin.Types[name]; ok {
			versions = append(versions, ty)
		}
	}
	return versions
}

// validateType checks a type that is not Cloud Run's, and that it has what the list selects by.
func (p pendingList) validateType(e entry, pins []Pin) error {
	name := strings.TrimSpace(e.text)
	versions := versionsOf(name, pins)
	names, byName := p.arguments[namesArgument]
	labels, byLabels := p.arguments[labelsArgument]
	switch {
	case len(versions) == 0:
		return at(e.place, fmt.Errorf("unknown resource type %s. %s", e, typeHint(name, pins)))
	case byName && !slices.ContainsFunc(versions, ignorechanges.HasName):
		return at(names.place, fmt.Errorf("%s has no name to select it by: delete names, or give the type a list of its own", name))
	case byLabels && !slices.ContainsFunc(versions, ignorechanges.HasLabels):
		return at(labels.place, fmt.Errorf("%s has no labels to select it by: delete labels, or give the type a list of its own", name))
	}
	return nil
}

func typeHint(name string, pins []Pin) string {
	var all []string
	for _, pin := range pins {
		all = append(all, pin.Names...)
	}
	slices.Sort(all)
	if closest, ok := suggest.Closest(name, all); ok {
		return fmt.Sprintf("Did you mean %q?", closest)
	}
	return "Give the first label of a resource block, in full."
}

// validateField accepts a field that any of the list's types has. It passes over a
// list of Cloud Run types that no pin has: in a shared file, that is there for
// other root modules.
func (p pendingList) validateField(f placedField, pins []Pin) error {
	var fault error
	found := false
	for _, name := range otherTypes(p.list) {
		for _, ty := range versionsOf(name, pins) {
			err := f.validateForOtherType(ty)
			if errors.Is(err, ignorechanges.ErrInsideSet) {
				return fmt.Errorf("for %s: %w", name, err)
			}
			if found = found || err == nil; !found {
				fault = cmp.Or(fault, fmt.Errorf("for %s: %w", name, err))
			}
		}
	}
	for _, pin := range pins {
		types := maps.Clone(pin.Types)
		maps.DeleteFunc(types, func(name string, _ cty.Type) bool { return !isCloudRun(name) || !p.list.CoversType(name) })
		if len(types) == 0 {
			continue
		}
		err := cloudrun.ValidateFields([]merge.Field{f.field}, types)
		if err != nil && f.entry.mayBeSensitive() {
			err = unknownPath(f, slices.Collect(maps.Values(types)))
		}
		if found = found || err == nil; !found && p.list.Types != nil {
			err = fmt.Errorf("for %s: %w", strings.Join(p.list.Types, " and "), err)
		}
		fault = cmp.Or(err, fault)
	}
	switch {
	case found:
		return nil
	case fault != nil && p.list.Mode == merge.Ignore && p.list.Types == nil:
		return fmt.Errorf("%w\nA list without types is for Cloud Run. For another resource, give its type in types", fault)
	}
	return fault
}

func (f placedField) validateForOtherType(ty cty.Type) error {
	err := ignorechanges.Validate(f.field, ty)
	switch {
	case err == nil || !f.entry.mayBeSensitive():
		return err
	case errors.Is(err, ignorechanges.ErrInsideSet):
		return fmt.Errorf("field %s: %w, since its entries have no key or position. List the whole set", f.entry, ignorechanges.ErrInsideSet)
	}
	return unknownPath(f, []cty.Type{ty})
}

// requireAField refuses a type on which the list would do nothing, because its
// fields are all those of the list's other types.
func (p pendingList) requireAField(name string, pins []Pin) error {
	fields := p.arguments[fieldsArgument]
	var fault error
	for _, f := range p.fields[:len(p.list.Fields)] {
		for _, ty := range versionsOf(name, pins) {
			if fault = f.validateForOtherType(ty); fault == nil {
				return nil
			}
		}
	}
	if fault == nil || fields.unfinished {
		return nil
	}
	return at(fields.place, fmt.Errorf("%s has none of the list's fields: %w", name, fault))
}
