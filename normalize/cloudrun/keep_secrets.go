package cloudrun

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// secretsAnnotation is where v1 says which secret of another project each alias
// stands for, as ALIAS:projects/N/secrets/NAME with commas between.
const secretsAnnotation = "run.googleapis.com/secrets"

// keepSecretAliases keeps the alias of each secret that a kept variable or volume uses.
func keepSecretAliases(c Change, mode merge.Mode) []Edit {
	if !isV1Service(c.Shape) {
		return nil
	}
	at := c.Shape.TemplateMetadata.To(annotations).Key(secretsAnnotation)
	live, next := aliases(c.Live.At(at)), aliases(c.Next.At(at))
	used, open := keptSecrets(c, mode)
	switch {
	case len(live) == 0 || !c.Next.At(at).IsKnown():
		return nil
	case open:
		return []Edit{c.postpone(at)}
	}
	merged := maps.Clone(next)
	for _, alias := range used {
		if secret, ok := live[alias]; ok {
			merged[alias] = secret
		}
	}
	switch {
	case maps.Equal(merged, live) && len(used) > 0:
		return []Edit{c.keep(at)}
	case maps.Equal(merged, next):
		return nil
	}
	var entries []string
	for _, alias := range slices.Sorted(maps.Keys(merged)) {
		entries = append(entries, alias+":"+merged[alias])
	}
	return []Edit{put(at, value.String(strings.Join(entries, ",")))}
}

func aliases(annotation *value.Value) map[string]string {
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
func keptSecrets(c Change, mode merge.Mode) (names []string, open bool) {
	collect := func(list value.Path, secret string) {
		if !c.Decisions.Reach(mode, list) {
			return
		}
		open = open || !c.Next.At(list).IsKnown()
		for _, entry := range c.Next.At(list).Parts() {
			at := list.Entry(entry.Key())
			if !c.Decisions.Reach(mode, at) {
				continue
			}
			name, declared := entry.At(value.To(secret)), c.Config.At(at.To(secret))
			open = open || !name.IsKnown() || !declared.IsKnown()
			if !name.IsEmpty() && !value.Same(name, declared) {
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
