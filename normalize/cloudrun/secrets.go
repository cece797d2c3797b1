package cloudrun

import (
	"maps"
	"slices"
	"strings"

	"runshim/normalize/value"
)

// SecretAliases says which secret of another project each alias stands for.
type SecretAliases map[string]string

// SecretAliasesPath returns the annotation in which v1 keeps its aliases, as
// ALIAS:projects/N/secrets/NAME with commas between. It is nil on other types.
func (s *Shape) SecretAliasesPath() value.Path {
	if !s.IsV1Service() {
		return nil
	}
	return s.TemplateMetadata.To(Annotations).Key("run.googleapis.com/secrets")
}

// ParseSecretAliases reads that annotation.
func ParseSecretAliases(annotation *value.Value) SecretAliases {
	aliases := SecretAliases{}
	for entry := range strings.SplitSeq(annotation.Text(), ",") {
		if alias, secret, ok := strings.Cut(strings.TrimSpace(entry), ":"); ok {
			aliases[alias] = secret
		}
	}
	return aliases
}

// Annotation writes the aliases in order. It is nil if there are none.
func (aliases SecretAliases) Annotation() *value.Value {
	if len(aliases) == 0 {
		return nil
	}
	var entries []string
	for _, alias := range slices.Sorted(maps.Keys(aliases)) {
		entries = append(entries, alias+":"+aliases[alias])
	}
	return value.String(strings.Join(entries, ","))
}
