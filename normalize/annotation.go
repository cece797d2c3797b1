package normalize

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"runshim/normalize/owner"
	"runshim/normalize/suggest"
)

// ListedInPlan returns the ignore list of the configuration's annotation. While
// that is unknown, the prior state's counts.
func (r Resource) ListedInPlan(prior, config cty.Value) (owner.List, error) {
	if value := r.annotation(config); value.IsKnown() {
		return r.listed(value)
	}
	return r.listed(r.annotation(prior))
}

// ListedInApply returns the list that the plan was made with. Apply's
// configuration lacks ignore_changes, and the planned state may retain a
// computed map that the configuration dropped, so both must have the annotation.
func (r Resource) ListedInApply(config, planned cty.Value) (owner.List, error) {
	if r.annotation(config).IsNull() {
		return nil, nil
	}
	return r.listed(r.annotation(planned))
}

// Misplaced says what is wrong, if the configuration has an annotation that was
// meant as an ignore list and will not count as one.
func (r Resource) Misplaced(config cty.Value) string {
	s := shapes[r.Type]
	if !r.annotation(config).IsNull() {
		return ""
	}
	at := s.metadata.GetAttr("annotations")
	if s.templateMetadata != nil && present(get(config, s.templateMetadata.GetAttr("annotations").IndexString(owner.Annotation))) {
		return fmt.Sprintf("%q has no effect on the template. Move it to %s.", owner.Annotation, describe(at))
	}
	for key := range entries(get(config, at)) {
		if _, near := suggest.Closest(key, []string{owner.Annotation}); near && strings.HasPrefix(strings.ToLower(key), "runshim") {
			return fmt.Sprintf("A key in %s has no effect. Did you mean %q?", describe(at), owner.Annotation)
		}
	}
	return ""
}

func (r Resource) annotation(v cty.Value) cty.Value {
	return get(v, shapes[r.Type].metadata.GetAttr("annotations").IndexString(owner.Annotation))
}

func (r Resource) listed(annotation cty.Value) (owner.List, error) {
	if !r.Ignores() {
		return nil, nil
	}
	return owner.Parse(text(annotation))
}
