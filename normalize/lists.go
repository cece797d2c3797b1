package normalize

import (
	"fmt"
	"slices"
	"strings"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
	"runshim/normalize/suggest"
)

// lists are the blocks that apply to one resource.
type lists struct {
	blocks []owner.Block
	// open says that they depend on a value that is known only at apply. Until
	// then the state's value counts.
	open bool
}

// annotationError is a mistake in a resource's own list.
type annotationError struct {
	error
	mode owner.Mode
}

// listsOf gathers a resource's lists. Config is the configuration as it is written.
// Planned is what upstream plans from it, and so has the provider's labels.
func (r Resource) listsOf(state, config, planned *model.Value) (lists, error) {
	l := r.listsInFiles(state, config, planned)
	at := r.typeShape().Metadata.To(model.Annotations)
	for _, mode := range slices.DeleteFunc(owner.Modes(), func(mode owner.Mode) bool { return !r.honours(mode) }) {
		annotation := config.At(at).Get(mode.Annotation())
		if !annotation.IsKnown() {
			l.open, annotation = true, state.At(at).Get(mode.Annotation())
		}
		fields, err := owner.Parse(annotation.Text())
		if err == nil && r.Pinned != nil {
			err = owner.Validate(fields, r.Pinned)
		}
		if err != nil {
			return l, annotationError{err, mode}
		}
		if len(fields) > 0 {
			l.blocks = append(l.blocks, owner.Block{Mode: mode, Fields: fields})
		}
	}
	return l, nil
}

func (r Resource) listsInFiles(state, config, planned *model.Value) lists {
	var l lists
	m := planned.KeyMaps(r.typeShape().Metadata, model.Labels)
	name := config.Name()
	if name == "" {
		name = state.Name()
	}
	for _, block := range append(slices.Clip(r.Blocks), owner.Block{Mode: owner.Ignore, Fields: r.Ignore}) {
		if len(block.Fields) == 0 || !r.honours(block.Mode) || !block.CoversType(r.Type) {
			continue
		}
		labels := map[string]string{}
		for key := range block.Labels {
			label := config.At(m.Own).Get(key)
			if !label.IsKnown() {
				l.open, label = true, state.At(m.Managed).Get(key)
			} else if label.IsNull() && m.IsSplit() {
				// One of the provider's default_labels.
				if label = planned.At(m.Managed).Get(key); !label.IsKnown() {
					l.open, label = true, state.At(m.Managed).Get(key)
				}
			}
			if label.Exists() {
				labels[key] = label.Text()
			}
		}
		if block.Selects(r.Type, name, labels) {
			l.blocks = append(l.blocks, block)
		}
	}
	return l
}

// honours reports whether lists of a mode count. A domain mapping is never updated,
// so it has no record, without which allow and share would hide every edit.
func (r Resource) honours(mode owner.Mode) bool {
	return !slices.Contains(r.Disabled, mode.String()) && (mode == owner.Ignore || !r.typeShape().Mapping)
}

// withAnnotationsOf returns a configuration with each list annotation that it
// lacks and the other has.
func (r Resource) withAnnotationsOf(config, other *model.Value) *model.Value {
	for _, mode := range owner.Modes() {
		if at := r.typeShape().Metadata.To(model.Annotations).Key(mode.Annotation()); config.At(at).IsNull() && other.At(at).Exists() {
			config = config.With(at, other.At(at), other)
		}
	}
	return config
}

// misplaced warns of an annotation that was meant as a list and will not count as one.
func (r Resource) misplaced(config *model.Value) rule.Warning {
	s := r.typeShape()
	at := s.Metadata.To(model.Annotations)
	var keys []string
	warning := func(key, format string, args ...any) rule.Warning {
		if !config.At(at).Get(key).IsNull() {
			return rule.Warning{}
		}
		return rule.Warning{Summary: "runshim finds no " + strings.TrimPrefix(key, "runshim/") + " list on %s", Detail: fmt.Sprintf(format, args...)}
	}
	for _, mode := range owner.Modes() {
		key := mode.Annotation()
		keys = append(keys, key)
		if s.TemplateMetadata != nil && config.At(s.TemplateMetadata.To(model.Annotations)).Get(key).Exists() {
			return warning(key, "%q has no effect on the template. Move it to %s.", key, config.Describe(at))
		}
	}
	for _, entry := range config.At(at).Parts() {
		if key, near := suggest.Closest(entry.Key(), keys); near && strings.HasPrefix(strings.ToLower(entry.Key()), "runshim") && key != entry.Key() {
			return warning(key, "A key in %s has no effect. Did you mean %q?", config.Describe(at), key)
		}
	}
	return rule.Warning{}
}
