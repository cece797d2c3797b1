// Package settings gathers what a repository and the environment tell runshim:
// the provider's runshim block, the files that it includes, and RUNSHIM_DISABLE.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"runshim/normalize"
	"runshim/normalize/merge"
	"runshim/normalize/suggest"
)

// Settings are the lists and the rules switched off for a provider configuration.
type Settings struct {
	// Dir is the root module, from which the paths of included files lead.
	Dir string
	// Files holds the paths of the included files, as include gives them.
	Files []string
	Lists []merge.List
	// Disabled holds rule names, with "all" spelt out.
	Disabled []string
	// TrustedImages holds the patterns of the images that others may deploy. It is nil
	// where nothing sets trusted_images. An empty list trusts only the configured image.
	TrustedImages []string
	// Warnings tell of lists that were probably meant to count, and do not.
	Warnings []string
	// HasBlock says that the provider's configuration has a runshim block.
	HasBlock bool

	// include is nil where the block does not set it.
	include            *argument
	pending            []pendingList
	disabledByVariable []string
}

// Load returns what the environment says to the root module in dir.
func Load(dir string) (Settings, error) {
	disabled, err := rulesInVariable()
	return Settings{Dir: dir, Disabled: disabled, disabledByVariable: disabled}, err
}

// with returns the settings and a source's together, and alters neither.
func (s Settings) with(src source) Settings {
	s.Lists = slices.Concat(s.Lists, src.lists)
	s.Disabled = slices.Concat(s.Disabled, src.disabled)
	if src.trusted != nil {
		s.TrustedImages = append(append([]string{}, s.TrustedImages...), src.trusted...)
	}
	s.Warnings = slices.Concat(s.Warnings, src.warnings)
	s.pending = slices.Concat(s.pending, src.pending)
	return s
}

func rulesInVariable() ([]string, error) {
	var disabled []string
	for name := range strings.FieldsFuncSeq(os.Getenv("RUNSHIM_DISABLE"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		rules, err := rulesNamed(entry{text: name})
		if err != nil {
			return nil, fmt.Errorf("RUNSHIM_DISABLE: %w", err)
		}
		disabled = append(disabled, rules...)
	}
	return disabled, nil
}

// AllDisabled reports whether no rule is left on.
func (s Settings) AllDisabled() bool { return disablesAll(s.Disabled) }

func disablesAll(disabled []string) bool {
	return !slices.ContainsFunc(normalize.Rules(), func(r normalize.Rule) bool { return !slices.Contains(disabled, r.Name) })
}

// rulesNamed resolves a rule's name, or "all".
func rulesNamed(e entry) ([]string, error) {
	var all []string
	for _, rule := range normalize.Rules() {
		all = append(all, rule.Name)
	}
	switch word := strings.ToLower(strings.TrimSpace(e.text)); {
	case word == "all":
		return all, nil
	case slices.Contains(all, word):
		return []string{word}, nil
	}
	return nil, fmt.Errorf("unknown rule %s. %s", e, suggest.Hint(e.text, "rules", append(all, "all")))
}
