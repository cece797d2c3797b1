package keep

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/model"
	"runshim/normalize/owner"
	"runshim/normalize/rule"
)

// secretsAnnotation is where v1 says which secret of another project each alias
// stands for, as ALIAS:projects/N/secrets/NAME with commas between.
const secretsAnnotation = "run.googleapis.com/secrets"

// WithSecrets returns the step that keeps the alias of each secret that a kept
// variable or volume uses.
func WithSecrets(mode owner.Mode) rule.Step {
	return func(c rule.Change) []rule.Edit {
		if !c.Owners.Has(mode) || !c.Shape.Knative || c.Shape.TemplateMetadata == nil {
			return nil
		}
		at := c.Shape.TemplateMetadata.To(model.Annotations).Key(secretsAnnotation)
		live, next := aliases(c.Live.At(at)), aliases(c.Next.At(at))
		used, open := keptSecrets(c, mode)
		switch {
		case len(live) == 0 || !c.Next.At(at).IsKnown():
			return nil
		case open:
			return []rule.Edit{c.Postpone(at)}
		}
		merged := maps.Clone(next)
		for _, alias := range used {
			if secret, ok := live[alias]; ok {
				merged[alias] = secret
			}
		}
		switch {
		case maps.Equal(merged, next) && len(used) == 0:
			return nil
		case maps.Equal(merged, live):
			return []rule.Edit{c.Keep(at)}
		case maps.Equal(merged, next):
			return nil
		}
		var entries []string
		for _, alias := range slices.Sorted(maps.Keys(merged)) {
			entries = append(entries, alias+":"+merged[alias])
		}
		return []rule.Edit{rule.Put(at, model.String(strings.Join(entries, ",")))}
	}
}

func aliases(annotation *model.Value) map[string]string {
	out := map[string]string{}
	for entry := range strings.SplitSeq(annotation.Text(), ",") {
		if alias, secret, ok := strings.Cut(strings.TrimSpace(entry), ":"); ok {
			out[alias] = secret
		}
	}
	return out
}

// keptSecrets returns the secrets of the listed variables and volumes that others
// have set, or says that this depends on an unknown value.
func keptSecrets(c rule.Change, mode owner.Mode) (names []string, open bool) {
	collect := func(list model.Path, secret string) {
		if !c.Owners.Reaches(mode, list) {
			return
		}
		open = open || !c.Next.At(list).IsKnown()
		for _, entry := range c.Next.At(list).Parts() {
			at := list.Entry(entry.Key())
			if !c.Owners.Reaches(mode, at) {
				continue
			}
			name, declared := entry.At(model.To(secret)), c.Config.At(at.To(secret))
			open = open || !name.IsKnown() || !declared.IsKnown()
			if !name.IsEmpty() && !model.Same(name, declared) {
				names = append(names, name.Text())
			}
		}
	}
	open = !c.Shape.ContainersOf(c.Next).IsKnown()
	for _, env := range c.InContainers("env") {
		collect(env, "value_from.0.secret_key_ref.0.name")
	}
	collect(c.Shape.Volumes(), "secret.0.secret_name")
	return names, open
}
