package lists

import (
	"maps"

	"runshim/normalize/cloudrun"
	"runshim/normalize/merge"
	"runshim/normalize/value"
)

// keepSecretAliases keeps the alias of each secret that a kept variable or volume uses.
func keepSecretAliases(c cloudrun.Change, mode merge.Mode) []cloudrun.Edit {
	at := c.Shape.SecretAliasesPath()
	if at == nil {
		return nil
	}
	live, next := cloudrun.ParseSecretAliases(c.State.At(at)), cloudrun.ParseSecretAliases(c.Next.At(at))
	used, open := keptSecrets(c, mode)
	switch {
	case len(live) == 0 || !c.Next.At(at).IsKnown():
		return nil
	case open:
		return []cloudrun.Edit{c.Postpone(at)}
	}
	merged := maps.Clone(next)
	for _, alias := range used {
		if secret, ok := live[alias]; ok {
			merged[alias] = secret
		}
	}
	switch {
	case maps.Equal(merged, live) && len(used) > 0:
		return []cloudrun.Edit{c.Keep(at)}
	case maps.Equal(merged, next):
		return nil
	}
	return []cloudrun.Edit{cloudrun.Put(at, merged.Annotation())}
}

// keptSecrets returns the secrets of the listed variables and volumes that others
// have set, or says that this depends on an unknown value.
func keptSecrets(c cloudrun.Change, mode merge.Mode) (names []string, open bool) {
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
