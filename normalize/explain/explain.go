// Package explain writes and reads the warnings of RUNSHIM_EXPLAIN.
package explain

import (
	"slices"
	"strings"
)

const prefix = "runshim: "

// A Hit is one place where a rule changed upstream's answer. The path holds
// attribute names and list positions, never a value or a map key.
type Hit struct {
	Rule string
	Path string
}

// Warning words the hits on one resource. Terraform merges warnings of equal
// summary, so resource must tell it from every other.
func Warning(resource string, hits []Hit) (summary, detail string) {
	var lines []string
	for _, hit := range hits {
		if line := hit.Rule + ": " + hit.Path; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return prefix + resource, strings.Join(lines, "\n")
}

// Rules returns the names of the rules in a diagnostic that Warning worded,
// each once, and nil for any other diagnostic.
func Rules(summary, detail string) []string {
	if !strings.HasPrefix(summary, prefix+"google_") {
		return nil
	}
	var rules []string
	for line := range strings.Lines(detail) {
		if rule, _, ok := strings.Cut(line, ": "); ok && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return rules
}
