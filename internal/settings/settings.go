// Package settings gathers what a repository and the environment tell runshim:
// .runshim.hcl, RUNSHIM_CONFIG and RUNSHIM_DISABLE.
package settings

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"runshim/normalize"
	"runshim/normalize/owner"
	"runshim/normalize/suggest"
)

// Settings are the ignore lists and the rules switched off for a root module.
type Settings struct {
	// File is the path of the file that was read, or empty.
	File   string
	Blocks []owner.Block
	// Disabled holds rule names, with "all" spelt out.
	Disabled []string
}

// Load reads the settings of the root module in dir. RUNSHIM_DISABLE=all skips
// the file, so that it is a way out even when the file is broken.
func Load(dir string) (Settings, error) {
	var s Settings
	for name := range strings.FieldsFuncSeq(os.Getenv("RUNSHIM_DISABLE"), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		rules, err := rulesNamed(name)
		if err != nil {
			return Settings{}, fmt.Errorf("RUNSHIM_DISABLE: %w", err)
		}
		s.Disabled = append(s.Disabled, rules...)
	}
	if s.AllDisabled() {
		return s, nil
	}
	path, err := find(dir)
	if err != nil || path == "" {
		return s, err
	}
	text, err := read(path)
	if err != nil {
		return Settings{}, err
	}
	file, err := parse(path, text)
	file.Disabled = append(file.Disabled, s.Disabled...)
	return file, err
}

// AllDisabled reports whether no rule is left on.
func (s Settings) AllDisabled() bool {
	return !slices.ContainsFunc(normalize.Rules(), func(r normalize.Rule) bool { return !slices.Contains(s.Disabled, r.Name) })
}

// rulesNamed resolves a rule's name, or "all".
func rulesNamed(name string) ([]string, error) {
	var all []string
	for _, rule := range normalize.Rules() {
		all = append(all, rule.Name)
	}
	switch word := strings.ToLower(strings.TrimSpace(name)); {
	case word == "all":
		return all, nil
	case slices.Contains(all, word):
		return []string{word}, nil
	}
	return nil, fmt.Errorf("unknown rule %q. %s", name, suggest.Hint(name, "rules", append(all, "all")))
}
