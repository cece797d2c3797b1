package cloudrun

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/suggest"
	"runshim/normalize/value"
)

// A Setup is what the provider block and the settings files say.
type Setup struct {
	// Type is one of Types.
	Type string
	// Lists are all of their lists. Only those that select the resource count for it.
	Lists    []merge.List
	Disabled []string
	// Stops says that the provider has the runshim block, so that undoing a deploy is an error.
	Stops bool
	// Pinned holds each of Types that the pinned upstream has. An annotation's
	// attribute paths must fit one of them.
	Pinned map[string]cty.Type
}

// Lists are the lists of one resource.
type Lists struct {
	Setup
	Selected []merge.List
	// Open says that they depend on a value that is known only at apply. Until
	// then the state's value counts.
	Open bool
}

// An AnnotationError is a mistake in a resource's own list.
type AnnotationError struct {
	error
	Mode merge.Mode
}

// ListsOf gathers a resource's lists. Config is the configuration as it is written,
// and applied the one after ignore_changes: an annotation counts if either has it.
// Planned is upstream's plan, which has the provider's labels.
func (s Setup) ListsOf(state, config, applied, planned *value.Value) (Lists, error) {
	l := s.selecting(state, config, planned)
	at := shapes[s.Type].Metadata.To(annotations)
	for _, mode := range slices.DeleteFunc(merge.Modes(), func(mode merge.Mode) bool { return !s.honours(mode) }) {
		annotation := config.At(at).Get(mode.Annotation())
		if annotation.IsNull() {
			annotation = applied.At(at).Get(mode.Annotation())
		}
		if !annotation.IsKnown() {
			l.Open, annotation = true, state.At(at).Get(mode.Annotation())
		}
		fields, err := ParseFields(annotation.Text())
		if err == nil && s.Pinned != nil {
			err = ValidateFields(fields, s.Pinned)
		}
		if err != nil {
			return l, AnnotationError{err, mode}
		}
		if len(fields) > 0 {
			l.Selected = append(l.Selected, merge.List{Mode: mode, Fields: fields})
		}
	}
	return l, nil
}

// Selecting returns the setup's lists that select a live object.
func (s Setup) Selecting(object *value.Value) []merge.List {
	return s.selecting(object, object, object).Selected
}

func (s Setup) selecting(state, config, planned *value.Value) Lists {
	l := Lists{Setup: s}
	m := mapsIn(planned, shapes[s.Type].Metadata, labels)
	name := config.Name()
	if name == "" {
		name = state.Name()
	}
	for _, list := range s.Lists {
		if len(list.Fields) == 0 || !s.honours(list.Mode) || !list.CoversType(s.Type) {
			continue
		}
		configured := map[string]string{}
		for key := range list.Labels {
			label := config.At(m.Own).Get(key)
			if label.IsNull() && m.IsSplit() {
				label = planned.At(m.Managed).Get(key) // one of the provider's default_labels
			}
			if !label.IsKnown() {
				l.Open, label = true, state.At(m.Managed).Get(key)
			}
			if label.Exists() {
				configured[key] = label.Text()
			}
		}
		if list.Selects(s.Type, name, configured) {
			l.Selected = append(l.Selected, list)
		}
	}
	return l
}

// honours reports whether lists of a mode count. A domain mapping has no record,
// without which allow and share would hide every edit.
func (s Setup) honours(mode merge.Mode) bool {
	return !slices.Contains(s.Disabled, mode.String()) && (!mode.NeedsRecord() || !shapes[s.Type].Mapping)
}

// ModesAtStake names the modes of the lists that keep a value, and not just an order.
func ModesAtStake(lists []merge.List) []string {
	var modes []string
	for _, list := range lists {
		keepsValues := slices.ContainsFunc(list.Fields, func(field merge.Field) bool { return field != Order })
		if list.Mode.HandsOver() && keepsValues && !slices.Contains(modes, list.Mode.String()) {
			modes = append(modes, list.Mode.String())
		}
	}
	return modes
}

// keepsOrder reports whether a list of the mode, or of a lesser one, has the field order.
func (l Lists) keepsOrder(mode merge.Mode) bool {
	return slices.ContainsFunc(l.Selected, func(list merge.List) bool {
		return list.Mode <= mode && slices.Contains(list.Fields, Order) && !slices.Contains(list.Except, Order)
	})
}

func (l Lists) forRecord() []record.NotedList {
	var out []record.NotedList
	for _, list := range l.Selected {
		if noted := (record.NotedList{Mode: list.Mode.String(), Fields: merge.Join(list.Fields), Except: merge.Join(list.Except)}); list.Mode.HandsOver() {
			out = append(out, noted)
		}
	}
	return out
}

// lost returns the lists of a record that would count, and no longer apply to the resource.
func (l Lists) lost(r *record.Record) []merge.List {
	var lost []merge.List
	for _, noted := range r.Lists {
		for _, mode := range merge.Modes() {
			if mode.String() == noted.Mode && l.honours(mode) && !slices.Contains(l.forRecord(), noted) {
				fields, _ := ParseFields(noted.Fields)
				except, _ := ParseFields(noted.Except)
				lost = append(lost, merge.List{Mode: mode, Fields: fields, Except: except})
			}
		}
	}
	return lost
}

func listAnnotations() []string {
	var keys []string
	for _, mode := range merge.Modes() {
		keys = append(keys, mode.Annotation())
	}
	return keys
}

// WarnOfMisplacedList tells of an annotation that was meant as a list and will not count as one.
func (c Change) WarnOfMisplacedList() *Notice {
	at := c.Shape.Metadata.To(annotations)
	warning := func(key, detail string) *Notice {
		if !c.Config.At(at).Get(key).IsNull() {
			return nil
		}
		return &Notice{Summary: "runshim finds no " + strings.TrimPrefix(key, "runshim/") + " list on this resource", Detail: detail}
	}
	for _, key := range listAnnotations() {
		if c.Shape.TemplateMetadata != nil && c.Config.At(c.Shape.TemplateMetadata.To(annotations)).Get(key).Exists() {
			return warning(key, fmt.Sprintf("%q has no effect on the template. Move it to %s.", key, c.Config.Describe(at)))
		}
	}
	for _, entry := range c.Config.At(at).Parts() {
		if key, near := suggest.Closest(entry.Key(), listAnnotations()); near && strings.HasPrefix(strings.ToLower(entry.Key()), "runshim") && key != entry.Key() {
			return warning(key, fmt.Sprintf("A key in %s has no effect. Did you mean %q?", c.Config.Describe(at), key))
		}
	}
	return nil
}
