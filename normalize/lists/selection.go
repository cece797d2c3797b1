// Package lists finds the allow, share, ignore and enforce lists of a Cloud Run resource,
// decides whose value each listed path gets, and puts those values into its plan.
package lists

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/record"
	"runshim/normalize/value"
)

// A Setup is what is known of a resource before its values are.
type Setup struct {
	// Type is one of cloudrun.Types.
	Type string
	// Lists are all those of the provider. Only those that select the resource count for it.
	Lists []merge.List
	// Disabled holds the names of the rules and the kinds of list that are switched off.
	Disabled []string
	// HasBlock says that the provider has the runshim block.
	HasBlock bool
	// Pinned holds each of cloudrun.Types that the pinned upstream has. An annotation's
	// attribute paths must fit one of them.
	Pinned map[string]cty.Type
}

// A Selection holds the lists of one resource.
type Selection struct {
	Setup
	Selected []merge.List
	// Open says that they depend on a value that is known only at apply. Until
	// then the state's value counts.
	Open bool
}

// Protects reports whether the resource is protected: its updates change only what their
// plans showed, and a plan that would undo a deploy stops.
func (l Selection) Protects() bool { return l.HasBlock || len(l.Selected) > 0 }

func (s Setup) shape() *cloudrun.Shape { return cloudrun.ShapeOf(s.Type, nil) }

// An AnnotationError is a mistake in a resource's own list.
type AnnotationError struct {
	error
	Mode merge.Mode
}

// Select gathers a resource's lists. Config is the configuration as it is written,
// and afterIgnoreChanges what Terraform made of it: an annotation counts if either has it.
// Planned is upstream's plan, which has the provider's labels.
func (s Setup) Select(state, config, afterIgnoreChanges, planned *value.Value) (Selection, error) {
	l := s.selecting(state, config, planned)
	at := s.shape().Metadata.To(cloudrun.Annotations)
	for _, mode := range slices.DeleteFunc(merge.Modes(), func(mode merge.Mode) bool { return !s.honours(mode) }) {
		annotation := config.At(at).Get(mode.Annotation())
		if annotation.IsNull() {
			annotation = afterIgnoreChanges.At(at).Get(mode.Annotation())
		}
		if !annotation.IsKnown() {
			l.Open, annotation = true, state.At(at).Get(mode.Annotation())
		}
		fields, err := cloudrun.ParseFields(annotation.Text())
		if err == nil && s.Pinned != nil {
			err = cloudrun.ValidateFields(fields, s.Pinned)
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

func (s Setup) selecting(state, config, planned *value.Value) Selection {
	l := Selection{Setup: s}
	m := cloudrun.MapsIn(planned, s.shape().Metadata, cloudrun.Labels)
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
	return !slices.Contains(s.Disabled, mode.String()) && (!mode.NeedsRecord() || !s.shape().Mapping)
}

// ForRecord returns the lists that keep something, as a record notes them.
func (l Selection) ForRecord() []record.NotedList {
	var out []record.NotedList
	for _, list := range l.Selected {
		if noted := (record.NotedList{Mode: list.Mode.String(), Fields: merge.Join(list.Fields), Except: merge.Join(list.Except)}); list.Mode.HandsOver() {
			out = append(out, noted)
		}
	}
	return out
}

// lost returns the lists of a record that would count, and no longer apply to the resource.
func (l Selection) lost(r *record.Record) []merge.List {
	var lost []merge.List
	for _, noted := range r.Lists {
		for _, mode := range merge.Modes() {
			if mode.String() == noted.Mode && l.honours(mode) && !slices.Contains(l.ForRecord(), noted) {
				fields, _ := cloudrun.ParseFields(noted.Fields)
				except, _ := cloudrun.ParseFields(noted.Except)
				lost = append(lost, merge.List{Mode: mode, Fields: fields, Except: except})
			}
		}
	}
	return lost
}
